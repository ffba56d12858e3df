package io.embertap.analysis;

import static java.util.Objects.requireNonNullElse;

import io.embertap.protocol.AppInfo;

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
    long stallAfterMs(AppInfo app) {
        return Math.max(1, requireNonNullElse(app.stallAfterMs, stallAfterMs));
    }
}
