package io.embertap.analysis;

import static java.util.Objects.requireNonNullElse;

import io.embertap.protocol.AppInfo;
import java.time.Duration;

/**
 * The thresholds and lifetimes, in milliseconds.
 *
 * @param wrongResultMs how long a wrong-result finding fires
 * @param resultTolerance by what share floating-point results may differ
 */
public record AnalysisSettings(
        long stallAfterMs,
        long lostAfterMs,
        long wrongResultMs,
        long runRetentionMs,
        long findingRetentionMs,
        long resultRetentionMs,
        double resultTolerance) {
    public static final AnalysisSettings DEFAULTS = new AnalysisSettings(
            Duration.ofMinutes(2).toMillis(),
            Duration.ofMinutes(2).toMillis(),
            Duration.ofHours(1).toMillis(),
            Duration.ofDays(7).toMillis(),
            Duration.ofDays(30).toMillis(),
            Duration.ofDays(35).toMillis(),
            1e-9);

    long stallAfterMs(AppInfo app) {
        return Math.max(1, requireNonNullElse(app.stallAfterMs, stallAfterMs));
    }
}
