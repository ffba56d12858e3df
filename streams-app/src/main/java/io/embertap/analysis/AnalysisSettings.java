package io.embertap.analysis;

/**
 * The thresholds and lifetimes, in milliseconds.
 *
 * @param wrongResultMs how long a wrong-result finding fires
 */
public record AnalysisSettings(
        long stallAfterMs, long lostAfterMs, long wrongResultMs, long runRetentionMs, long findingRetentionMs) {}
