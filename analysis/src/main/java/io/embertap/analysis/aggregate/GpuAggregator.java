package io.embertap.analysis.aggregate;

import static java.util.Objects.requireNonNullElse;

import io.embertap.analysis.store.Transaction;
import io.embertap.profile.GpuReadings;
import io.embertap.profile.GpuUsage;
import io.embertap.profile.RunProfile;
import io.embertap.profile.StageProfile;
import io.embertap.protocol.GpuSample;
import java.util.Collections;
import java.util.Comparator;

/** Adds GPU samples to their device, their run and the stages that were running. */
final class GpuAggregator {
    private static final long MAX_INTERVAL_MS = 60_000;

    private final Transaction rows;
    private final RunProfile run;
    private final StageAggregator stages;
    private final ExecutorAggregator executors;

    GpuAggregator(Transaction rows, RunProfile run, StageAggregator stages, ExecutorAggregator executors) {
        this.rows = rows;
        this.run = run;
        this.stages = stages;
        this.executors = executors;
    }

    void add(GpuSample sample, long receivedAt) {
        run.usesGpu = true;
        run.changedSinceAdvice = true;
        sample.intervalMs = Math.max(0, Math.min(MAX_INTERVAL_MS, sample.intervalMs));
        GpuUsage usage = rows.edit(RunTables.GPU_USAGE, run.runId, GpuUsage::new);
        String host = executors.hostOf(sample.executorId);
        GpuUsage.Device device = deviceOf(usage, host + "/" + sample.uuid);
        // Executors that share a GPU read the same figures, so one of them speaks for it while it lives.
        boolean echo = device.heardAt > 0
                && !device.latest.executorId.equals(sample.executorId)
                && receivedAt - device.heardAt <= 3 * device.latest.intervalMs;
        if (sample.assigned) {
            addToStages(sample);
        }
        if (echo) {
            return;
        }
        device.host = host;
        device.latest = sample;
        device.heardAt = receivedAt;
        device.readings.add(sample);
        if (sample.assigned) {
            usage.held.add(sample);
        }
        if (sample.assigned && !sample.stages.isEmpty()) {
            usage.working.add(sample);
        }
    }

    private void addToStages(GpuSample sample) {
        for (GpuSample.Stage running : sample.stages) {
            if (stages.find(running.stageId, running.attemptId) != null) {
                StageProfile stage = stages.edit(running.stageId, running.attemptId);
                stage.gpuReadings = requireNonNullElse(stage.gpuReadings, new GpuReadings());
                stage.gpuReadings.add(sample);
            }
        }
    }

    private static GpuUsage.Device deviceOf(GpuUsage usage, String key) {
        if (usage.devices.size() >= GpuUsage.MAX_DEVICES && !usage.devices.containsKey(key)) {
            usage.devices
                    .values()
                    .remove(Collections.min(
                            usage.devices.values(), Comparator.comparingLong(device -> device.heardAt)));
        }
        return usage.devices.computeIfAbsent(key, absent -> new GpuUsage.Device());
    }
}
