package io.embertap.tuning.loop;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Settings that are tried together, and what became of them.
 *
 * @param from the values that they replace, where those were set
 * @param at when it was proposed, or got its verdict
 * @param detail why it got that verdict
 */
public record Step(
        Purpose purpose,
        String rule,
        String reason,
        Map<String, String> settings,
        Map<String, String> from,
        Verdict verdict,
        long at,
        @Nullable String detail) {

    /** What it is to achieve. */
    public enum Purpose {
        CURE,
        SPEED,
        SHRINK
    }

    /** How far it has come. */
    public enum Verdict {
        /** No run has had it yet. */
        PROPOSED,
        ON_TRIAL,
        KEPT,
        ROLLED_BACK,
        /** The app's code sets the property too, and wins. */
        OVERRULED,
        /** It was ended for no fault of its own. */
        WITHDRAWN
    }

    /** The settings of the steps that pass the test, the later over the earlier. */
    public static Map<String, String> settingsOf(List<Step> steps, Predicate<Step> test) {
        Map<String, String> settings = new TreeMap<>();
        steps.stream().filter(test).forEach(step -> settings.putAll(step.settings));
        return settings;
    }

    public boolean awaitsVerdict() {
        return verdict == Verdict.PROPOSED || verdict == Verdict.ON_TRIAL;
    }

    /** Whether the next run is to have it. */
    public boolean stands() {
        return awaitsVerdict() || verdict == Verdict.KEPT;
    }

    Step judged(Verdict next, long now, @Nullable String why) {
        return new Step(purpose, rule, reason, settings, from, next, now, why);
    }
}
