package io.embertap.tuning.loop;

import java.util.Map;

/**
 * What one run read and took.
 *
 * @param memoryMibSeconds that its executors held
 * @param heapPeaks by the property that sizes each heap
 * @param advised what the rules said of it
 */
public record Sample(
        long inputBytes,
        long inputRecords,
        long durationMs,
        long coreMs,
        long memoryMibSeconds,
        Map<String, Long> heapPeaks,
        Map<String, String> advised) {
    /** Clouds price a core about as they do four GiB. */
    private static final double MIB_PER_CORE = 4096;

    /** The log of how many times the other's input it read. Settings can change the bytes that are counted for the same rows. */
    double growthOver(Sample other) {
        double bytes = Math.log((inputBytes + 1.0) / (other.inputBytes + 1.0));
        double rows = Math.log((inputRecords + 1.0) / (other.inputRecords + 1.0));
        boolean byRows =
                inputRecords > 0 && other.inputRecords > 0 && (inputBytes == 0 || Math.abs(rows) < Math.abs(bytes));
        return byRows ? rows : bytes;
    }

    /** Start-up does not grow with the input, so runs that are further apart differ per byte for no fault of their settings. */
    boolean isLike(Sample other) {
        return Math.abs(growthOver(other)) <= Math.log(2);
    }

    double cost() {
        return coreMs + 1000.0 * memoryMibSeconds / MIB_PER_CORE;
    }

    Sample figuresOnly() {
        return new Sample(inputBytes, inputRecords, durationMs, coreMs, memoryMibSeconds, Map.of(), Map.of());
    }
}
