package io.embertap.page;

import io.embertap.finding.Recommendation;
import io.embertap.finding.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An app's advice, as reports and pages word it. */
public final class AdviceText {
    private AdviceText() {}

    /** The settings that work together, under their reason and what is at stake. */
    public static Map<String, List<Recommendation>> byReason(List<Recommendation> all) {
        return all.stream()
                .collect(Collectors.groupingBy(
                        advice -> advice.reason() + stake(advice.atStake()), LinkedHashMap::new, Collectors.toList()));
    }

    public static String assignment(Recommendation advice, String separator) {
        return SafeText.line(advice.property() + separator + advice.recommended());
    }

    private static String stake(Recommendation.@Nullable Stake stake) {
        List<String> parts = new ArrayList<>();
        if (stake != null && stake.timeMs() >= 1000) {
            parts.add(Words.duration(stake.timeMs()));
        }
        if (stake != null && stake.coreHours() >= 0.01) {
            parts.add(String.format(Locale.ROOT, "%.2f core-hours", stake.coreHours()));
        }
        return parts.isEmpty() ? "" : " At stake: about " + String.join(" and ", parts) + ".";
    }
}
