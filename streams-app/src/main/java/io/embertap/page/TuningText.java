package io.embertap.page;

import static java.util.Objects.requireNonNullElse;

import io.embertap.api.TuningDetail;
import io.embertap.tuning.loop.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** A workload's tuning, as pages and the command line word it. */
public final class TuningText {
    private TuningText() {}

    public static String assignments(Map<String, String> settings) {
        return settings.entrySet().stream()
                .map(setting -> setting.getKey() + "=" + setting.getValue())
                .collect(Collectors.joining(" "));
    }

    public static String verdict(Step step) {
        return step.verdict().name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    /** A class of the style sheet. */
    public static String tone(Step step) {
        return switch (step.verdict()) {
            case KEPT -> "succeeded";
            case PROPOSED, ON_TRIAL -> "running";
            case ROLLED_BACK, OVERRULED -> "warning";
            case WITHDRAWN -> "ended";
        };
    }

    public static String detail(Step step) {
        return requireNonNullElse(
                step.detail(), "Its next run gets this, if that is started with embertap run --tune.");
    }

    public static List<Step> latestFirst(TuningDetail tuning) {
        List<Step> steps = new ArrayList<>(tuning.steps());
        Collections.reverse(steps);
        return steps;
    }

    static Stat saved(double coreHours) {
        return new Stat(
                coreHours < 0 ? "Core-hours lost to tuning" : "Core-hours saved by tuning",
                PageFormat.amount(Math.abs(coreHours)),
                "against the owner's settings");
    }
}
