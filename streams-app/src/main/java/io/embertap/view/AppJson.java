package io.embertap.view;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.finding.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** What reports and pages alike read from an app in full. */
public final class AppJson {
    private AppJson() {}

    public static long coreTimeMs(JsonNode app) {
        return app.path("timeline")
                .path("steps")
                .valueStream()
                .mapToLong(step -> step.path("coreTimeMs").asLong())
                .sum();
    }

    /** The settings that work together, under their reason and what is at stake. */
    public static Map<String, List<JsonNode>> byReason(JsonNode app) {
        return app.path("recommendations")
                .valueStream()
                .collect(Collectors.groupingBy(
                        advice -> advice.path("reason").asText() + stake(advice.path("atStake")),
                        LinkedHashMap::new,
                        Collectors.toList()));
    }

    public static String assignment(JsonNode advice, String separator) {
        return SafeText.line(advice.path("property").asText()
                + separator
                + advice.path("recommended").asText());
    }

    private static String stake(JsonNode stake) {
        long timeMs = stake.path("timeMs").asLong();
        double coreHours = stake.path("coreHours").asDouble();
        List<String> parts = new ArrayList<>();
        if (timeMs >= 1000) {
            parts.add(Words.duration(timeMs));
        }
        if (coreHours >= 0.01) {
            parts.add(String.format(Locale.ROOT, "%.2f core-hours", coreHours));
        }
        return parts.isEmpty() ? "" : " At stake: about " + String.join(" and ", parts) + ".";
    }
}
