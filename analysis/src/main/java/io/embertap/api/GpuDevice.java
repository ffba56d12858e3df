package io.embertap.api;

import io.embertap.profile.GpuUsage;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.GpuSample;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One GPU: its latest reading, and figures over the run.
 *
 * @param current whether that reading is recent enough to stand for now
 */
public record GpuDevice(
        String uuid,
        @Nullable String name,
        @Nullable String host,
        String executorId,
        boolean current,
        @Nullable Integer utilizationPercent,
        @Nullable Long memoryUsedBytes,
        @Nullable Long memoryTotalBytes,
        @Nullable Double powerWatts,
        @Nullable Double powerLimitWatts,
        @Nullable Integer temperatureCelsius,
        @Nullable List<String> throttledBy,
        @Nullable Long meanUtilizationPercent,
        long sampledMs) {
    private static final long MIN_STALE_MS = 15_000;

    /** Those that are being read come first. Returns null if there are none. */
    static @Nullable List<GpuDevice> of(RunProfile run, GpuUsage usage, int limit) {
        return usage.devices.isEmpty()
                ? null
                : usage.devices.values().stream()
                        .map(device -> of(run, device))
                        .sorted(Comparator.comparing(device -> !device.current))
                        .limit(limit)
                        .toList();
    }

    private static GpuDevice of(RunProfile run, GpuUsage.Device device) {
        GpuSample latest = device.latest;
        boolean current = run.state == RunProfile.State.RUNNING
                && !run.silent
                && run.heardAt - device.heardAt <= Math.max(MIN_STALE_MS, 3 * latest.intervalMs);
        return new GpuDevice(
                latest.uuid,
                latest.name,
                device.host,
                latest.executorId,
                current,
                latest.utilizationPercent,
                latest.memoryUsedBytes,
                latest.memoryTotalBytes,
                latest.powerWatts,
                latest.powerLimitWatts,
                latest.temperatureCelsius,
                latest.throttledBy,
                device.readings.meanPercent(),
                device.readings.sampledMs);
    }
}
