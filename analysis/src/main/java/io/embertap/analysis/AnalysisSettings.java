package io.embertap.analysis;

import static java.util.Objects.requireNonNullElse;

import io.embertap.driver.config.Setting;
import io.embertap.driver.config.SparkSettings;
import io.embertap.driver.config.ValueType;
import io.embertap.protocol.AppInfo;
import io.embertap.tuning.loop.Bounds;
import java.util.Map;
import java.util.Set;

/** The thresholds and lifetimes, in milliseconds. */
public record AnalysisSettings(
        long stallAfterMs,
        long lostAfterMs,
        long wrongResultMs,
        long failedRunMs,
        long runRetentionMs,
        long findingRetentionMs,
        long resultRetentionMs,
        double resultTolerance,
        Bounds tuning) {
    public static final Setting.Group ALL = new Setting.Group("");

    private static final Setting<Long> STALL_AFTER = ALL.declare(
            "stall.after", ValueType.SECOND_OR_MORE, "2m", "How long an app may wait for an executor, or stand still.");
    private static final Setting<Long> LOST_AFTER = ALL.declare(
            "lost.after",
            ValueType.SECOND_OR_MORE,
            "",
            "How long a running app may be silent before it is `lost`. By default, `stall.after`. An app's own `stall.after` can shorten it, down to three heartbeats or 10 s.");
    private static final Setting<Long> WRONG_RESULT = ALL.declare(
            "wrong.result.duration", ValueType.SECOND_OR_MORE, "1h", "How long a wrong-result finding fires.");
    private static final Setting<Long> FAILED_RUN = ALL.declare(
            "failed.run.duration",
            ValueType.SECOND_OR_MORE,
            "3d",
            "How long `run_failed` and `run_late` fire if no run succeeds.");
    private static final Setting<Long> RUNS =
            ALL.declare("retention.runs", ValueType.SECOND_OR_MORE, "7d", "How long an ended or lost run is kept.");
    private static final Setting<Long> FINDINGS =
            ALL.declare("retention.findings", ValueType.SECOND_OR_MORE, "30d", "How long a resolved finding is kept.");
    private static final Setting<Long> RESULTS = ALL.declare(
            "retention.results",
            ValueType.SECOND_OR_MORE,
            "35d",
            "How long a query's results are kept after it last ran.");
    private static final Setting<Double> TOLERANCE = ALL.declare(
            "result.tolerance",
            ValueType.matching("a number from 1e-11 to 0.1", "\\d{0,9}\\.?\\d{1,20}([eE]-?\\d{1,3})?")
                    .map(Double::valueOf)
                    .map(share -> share >= 1e-11 && share <= 0.1 ? share : null),
            "1e-9",
            "By what share floating-point aggregates may differ.");

    private static final Setting<Set<String>> TUNED_PROPERTIES = ALL.declare(
            "tuning.properties",
            new ValueType<>("all, none, or some of the properties that tuning sets, with commas", Bounds::properties),
            "all",
            "What [tuning](tuning.md#what-it-may-set) may set.");
    private static final Setting<Long> MIN_HEAP =
            ALL.declare("tuning.heap.min", ValueType.size("512m", "1t"), "1g", "The least heap that tuning gives.");
    private static final Setting<Long> MAX_MEMORY = ALL.declare(
            "tuning.memory.max",
            ValueType.size("512m", "1t"),
            "32g",
            "The most that it gives a heap, or any other pool of one process.");
    private static final Setting<Integer> MAX_EXECUTORS = ALL.declare(
            "tuning.executors.max",
            ValueType.number(1, 100_000),
            "1000",
            "The most that it sets a number of executors, or `spark.cores.max`, to.");
    private static final Setting<Integer> MAX_PARTITIONS = ALL.declare(
            "tuning.partitions.max", ValueType.number(2, 1_000_000), "20000", "The most partitions that it asks for.");
    private static final Setting<Integer> FACTOR = ALL.declare(
            "tuning.factor",
            ValueType.number(1, 100),
            "4",
            "By what factor a pool or a number of executors may move from the job's own.");

    public static final AnalysisSettings DEFAULTS = from(new SparkSettings(Map.of()));

    public static AnalysisSettings from(Setting.Source source) {
        return new AnalysisSettings(
                source.get(STALL_AFTER),
                source.find(LOST_AFTER).orElse(source.get(STALL_AFTER)),
                source.get(WRONG_RESULT),
                source.get(FAILED_RUN),
                source.get(RUNS),
                source.get(FINDINGS),
                source.get(RESULTS),
                source.get(TOLERANCE),
                new Bounds(
                        source.get(TUNED_PROPERTIES),
                        source.get(MIN_HEAP),
                        source.get(MAX_MEMORY),
                        source.get(MAX_EXECUTORS),
                        source.get(MAX_PARTITIONS),
                        source.get(FACTOR)));
    }

    long stallAfterMs(AppInfo app) {
        return Math.max(1, requireNonNullElse(app.stallAfterMs, stallAfterMs));
    }
}
