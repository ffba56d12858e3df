package io.embertap.tuning;

import io.embertap.finding.Recommendation;
import io.embertap.profile.Profile;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs the tuning rules, and keeps their advice consistent. */
public final class Advisor {
    /** In order of precedence: where two rules name one property, the first wins. */
    private static final List<TuningRule> RULES = List.of(new SkewedJoin(), new Spill(), new TinyTasks());

    private Advisor() {}

    public static List<Recommendation> advise(Profile profile) {
        List<TunedStage> stages = TunedStage.allOf(profile);
        Map<String, Recommendation> byProperty = new LinkedHashMap<>();
        for (TuningRule rule : RULES) {
            rule.advise(stages).forEach(advice -> byProperty.putIfAbsent(advice.property(), advice));
        }
        return List.copyOf(byProperty.values());
    }
}
