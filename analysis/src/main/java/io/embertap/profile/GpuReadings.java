package io.embertap.profile;

import static java.util.Objects.requireNonNullElse;

import io.embertap.protocol.GpuSample;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sums over GPU samples, each weighted by the time that it stands for. */
public final class GpuReadings {
    public long sampledMs;

    /** The part of that time for which utilisation is known. */
    public long ratedMs;

    public long percentTimesMs;

    /** The time in which heat or a hardware fault held the clocks down. A power cap is normal under full load. */
    public long slowedMs;

    public @Nullable Long peakMemoryBytes;
    public @Nullable Integer peakCelsius;

    public void add(GpuSample sample) {
        sampledMs += sample.intervalMs;
        if (sample.utilizationPercent != null) {
            ratedMs += sample.intervalMs;
            percentTimesMs += sample.intervalMs * sample.utilizationPercent;
        }
        if (sample.throttledBy != null && !List.of("power_cap").containsAll(sample.throttledBy)) {
            slowedMs += sample.intervalMs;
        }
        if (sample.memoryUsedBytes != null) {
            peakMemoryBytes = Math.max(requireNonNullElse(peakMemoryBytes, 0L), sample.memoryUsedBytes);
        }
        if (sample.temperatureCelsius != null) {
            peakCelsius = Math.max(requireNonNullElse(peakCelsius, 0), sample.temperatureCelsius);
        }
    }

    public @Nullable Long meanPercent() {
        return ratedMs == 0 ? null : Math.round((double) percentTimesMs / ratedMs);
    }
}
