package io.embertap.tuning.history;

import static io.embertap.driver.config.Sizes.MIB;

import io.embertap.driver.app.FindingType;
import io.embertap.finding.AffectedApp;
import io.embertap.finding.Confidence;
import io.embertap.finding.Evidence;
import io.embertap.finding.Severity;
import io.embertap.finding.Verdict;
import io.embertap.finding.Words;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Flags a run that took much longer, or cost much more, than its input explains. */
public final class Regression {
    public static final int MIN_RUNS = 3;

    /** From this factor on, an input counts as another size. */
    private static final double OTHER_SIZE = 1.5;

    private static final double OVER_MEDIAN = 1.5;
    private static final double OVER_UPPER_QUARTILE = 1.25;
    private static final long MIN_EXTRA_MS = 60_000;
    private static final long MIN_EXTRA_CORE_MS = 600_000;
    private static final int MAX_STAGES = 3;
    private static final int MAX_SETTINGS = 20;

    private final RunCosts run;
    private final List<RunCosts> earlier;

    private Regression(RunCosts run, List<RunCosts> earlier) {
        this.run = run;
        this.earlier = earlier;
    }

    /** The runs that were slow just before stay members, so that their finding goes on. */
    public static Optional<Verdict> judge(RunCosts run, List<RunCosts> earlier, List<AffectedApp> slowBefore) {
        // A run that read far more says little of how long this one should take.
        List<RunCosts> noLarger = earlier.stream()
                .filter(other -> other.inputBytes() <= OTHER_SIZE * run.inputBytes())
                .toList();
        return earlier.size() < MIN_RUNS
                ? Optional.empty()
                : new Regression(run, noLarger.size() < MIN_RUNS ? earlier : noLarger).verdict(slowBefore);
    }

    private Optional<Verdict> verdict(List<AffectedApp> slowBefore) {
        boolean slower = exceeds(RunCosts::durationMs, MIN_EXTRA_MS);
        if (!slower && !exceeds(RunCosts::coreTimeMs, MIN_EXTRA_CORE_MS)) {
            return Optional.empty();
        }
        long usualMs = usual(RunCosts::durationMs, 0.5);
        long usualCoreMs = usual(RunCosts::coreTimeMs, 0.5);
        List<Map<String, Object>> stages = slowerStages();
        Map<String, String> settings = changedSettings(usualMs, usualCoreMs);
        long usualBytes = quantile(RunCosts::inputBytes, 0.5);
        boolean readMore = run.inputBytes() > 0 && run.inputBytes() >= OTHER_SIZE * usualBytes;
        ToLongFunction<RunCosts> measure = slower ? RunCosts::durationMs : RunCosts::coreTimeMs;
        String what = (slower
                        ? "took " + Words.duration(run.durationMs())
                        : "held cores for " + Words.duration(run.coreTimeMs()) + " in all")
                + ", where " + Words.duration(quantile(measure, 0.5)) + " is usual."
                + (readMore ? growth(usualBytes, measure) : "")
                + (slowBefore.isEmpty() ? "" : " That makes " + (slowBefore.size() + 1) + " such runs in a row.");
        return Optional.of(new Verdict(
                FindingType.RUN_REGRESSION,
                Severity.WARNING,
                Confidence.CONFIRMED,
                Stream.concat(Stream.of(run.member()), slowBefore.stream()).toList(),
                "This run of " + run.workload() + " " + what
                        + (stages.isEmpty() ? "" : " Stage " + stages.get(0).get("stageId") + " grew most.")
                        + (settings.isEmpty()
                                ? " No setting changed."
                                : " Changed: " + String.join(", ", settings.keySet()) + "."),
                new Evidence()
                        .with("earlierRuns", earlier.size())
                        .with("durationMs", run.durationMs())
                        .with("usualDurationMs", usualMs)
                        .with("coreTimeMs", run.coreTimeMs())
                        .with("usualCoreTimeMs", usualCoreMs)
                        .with("inputBytes", run.inputBytes())
                        .with("usualInputBytes", usualBytes)
                        .with("stages", stages)
                        .with("changedSettings", settings)
                        .build(),
                (readMore ? "Check that the input should have grown, and that no filter was lost. " : "")
                        + (settings.isEmpty()
                                ? "Look for a change of code, of the data's shape or of the cluster, starting from the stages that grew."
                                : "Try the earlier values of the changed settings.")));
    }

    private String growth(long usualBytes, ToLongFunction<RunCosts> measure) {
        long explainedMs = usual(measure, 0.5);
        return " It read " + Words.bytes(run.inputBytes())
                + (usualBytes == 0
                        ? ", where nothing is usual"
                        : String.format(
                                Locale.ROOT,
                                ", %.1f times the usual %s",
                                (double) run.inputBytes() / usualBytes,
                                Words.bytes(usualBytes)))
                + (explainedMs > quantile(measure, 0.5)
                        ? ", which would explain " + Words.duration(explainedMs) + "."
                        : ".");
    }

    private boolean exceeds(ToLongFunction<RunCosts> measure, long leastExtra) {
        long median = usual(measure, 0.5);
        return measure.applyAsLong(run)
                >= Math.max(
                        Math.max(OVER_MEDIAN * median, (double) (median + leastExtra)),
                        OVER_UPPER_QUARTILE * usual(measure, 0.75));
    }

    private long usual(ToLongFunction<RunCosts> measure, double quantile) {
        return quantile(other -> scaled(other, measure), quantile);
    }

    private long quantile(ToLongFunction<RunCosts> measure, double quantile) {
        long[] values = earlier.stream().mapToLong(measure).sorted().toArray();
        return values[(int) Math.ceil(quantile * (values.length - 1))];
    }

    /** More input excuses more time. Less does not demand less, since part of any run's time is fixed. */
    private long scaled(RunCosts other, ToLongFunction<RunCosts> measure) {
        double growth = run.inputBytes() == 0 ? 1 : (double) run.inputBytes() / Math.max(MIB, other.inputBytes());
        return (long) Math.min(Long.MAX_VALUE / 4.0, measure.applyAsLong(other) * Math.max(1, growth));
    }

    private List<Map<String, Object>> slowerStages() {
        Map<RunCosts.Stage, Long> usualMs = new HashMap<>();
        run.stages()
                .forEach((signature, stage) -> usualMs.put(
                        stage,
                        usual(
                                other -> other.stages()
                                        .getOrDefault(signature, new RunCosts.Stage(0, null, 0))
                                        .taskTimeMs(),
                                0.5)));
        return usualMs.entrySet().stream()
                .filter(each -> each.getKey().taskTimeMs() > OVER_UPPER_QUARTILE * each.getValue())
                .sorted(Comparator.comparingLong(
                        each -> each.getValue() - each.getKey().taskTimeMs()))
                .limit(MAX_STAGES)
                .map(each -> new Evidence()
                        .with("stageId", each.getKey().stageId())
                        .with("name", each.getKey().name())
                        .with("taskTimeMs", each.getKey().taskTimeMs())
                        .with("usualTaskTimeMs", each.getValue())
                        .build())
                .toList();
    }

    /** Against the latest run that was as usual, since the one just before may have had the change already. */
    private Map<String, String> changedSettings(long usualMs, long usualCoreMs) {
        Map<String, String> before = earlier.stream()
                .filter(other -> scaled(other, RunCosts::durationMs) <= OVER_UPPER_QUARTILE * usualMs
                        && scaled(other, RunCosts::coreTimeMs) <= OVER_UPPER_QUARTILE * usualCoreMs)
                .reduce((older, newer) -> newer)
                .orElse(earlier.get(earlier.size() - 1))
                .settings();
        Map<String, String> changed = new TreeMap<>();
        Stream.concat(before.keySet().stream(), run.settings().keySet().stream())
                .distinct()
                .filter(key -> !Objects.equals(before.get(key), run.settings().get(key)))
                .limit(MAX_SETTINGS)
                .forEach(key -> changed.put(
                        key,
                        before.getOrDefault(key, "unset") + " -> "
                                + run.settings().getOrDefault(key, "unset")));
        return changed;
    }
}
