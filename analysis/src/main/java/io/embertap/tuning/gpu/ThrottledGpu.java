package io.embertap.tuning.gpu;

import io.embertap.driver.app.FindingType;
import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;
import java.util.Comparator;

/** Finds a GPU that heat or its power supply slows down. */
public final class ThrottledGpu implements TuningRule {
    private static final long MIN_SLOWED_MS = 30_000;
    private static final double MIN_SHARE = 0.1;

    @Override
    public void judge(TunedRun run, Advice advice) {
        run.profile.gpuUsage().devices.values().stream()
                .filter(device -> device.latest.assigned
                        && device.readings.slowedMs >= Math.max(MIN_SLOWED_MS, MIN_SHARE * device.readings.sampledMs))
                .max(Comparator.comparingLong(device -> device.readings.slowedMs))
                .ifPresent(
                        device -> advice.report(
                                FindingType.GPU_THROTTLED,
                                "The GPU of executor " + device.latest.executorId + " ran with lowered clocks for "
                                        + Words.percent(device.readings.slowedMs, device.readings.sampledMs)
                                        + " of the time.",
                                new Evidence()
                                        .with("host", device.host)
                                        .with("uuid", device.latest.uuid)
                                        .with("throttledMs", device.readings.slowedMs)
                                        .with("peakTemperatureCelsius", device.readings.peakCelsius),
                                "Check that host's cooling and power supply with nvidia-smi -q -d PERFORMANCE, or replace the node."));
    }
}
