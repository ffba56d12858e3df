package io.embertap.analysis;

import static java.util.Objects.requireNonNullElse;

import io.embertap.driver.config.Setting;
import io.embertap.driver.config.SparkSettings;
import io.embertap.driver.config.ValueType;
import io.embertap.protocol.AppInfo;
import java.util.Map;

/** The thresholds and lifetimes, in milliseconds. */
public record AnalysisSettings(
        long stallAfterMs,
        long lostAfterMs,
        long wrongResultMs,
        long failedRunMs,
        long runRetentionMs,
        long findingRetentionMs,
        long resultRetentionMs,
        double resultTolerance) {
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
                source.get(TOLERANCE));
    }

    long stallAfterMs(AppInfo app) {
        return Math.max(1, requireNonNullElse(app.stallAfterMs, stallAfterMs));
    }
}
