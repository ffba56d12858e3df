package io.embertap.tuning.gpu;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.embertap.driver.app.FindingType;
import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.profile.GpuUsage;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;
import java.util.Comparator;
import java.util.List;

/** Finds GPUs that were held and hardly used, and the stages that ran meanwhile. */
public final class IdleGpu implements TuningRule {
    private static final long MIN_SAMPLED_MS = 120_000;
    private static final int IDLE_PERCENT = 10;
    private static final int MAX_STAGES = 5;

    @Override
    public void judge(TunedRun run, Advice advice) {
        GpuUsage usage = run.profile.gpuUsage();
        Long held = usage.held.meanPercent();
        Long working = usage.working.meanPercent();
        // Many GPUs give that much time between them while the app is still starting.
        if (held == null
                || held >= IDLE_PERCENT
                || usage.held.ratedMs < MIN_SAMPLED_MS * Math.max(1, usage.devices.size())) {
            return;
        }
        boolean noTasks = 2 * usage.working.ratedMs < usage.held.ratedMs;
        List<Integer> stageIds = run.profile.stages().stream()
                .filter(stage -> stage.gpuReadings != null
                        && requireNonNullElse(stage.gpuReadings.meanPercent(), 100L) < IDLE_PERCENT)
                .sorted(Comparator.comparingLong(stage -> -requireNonNull(stage.gpuReadings).ratedMs))
                .limit(MAX_STAGES)
                .map(stage -> stage.stageId)
                .toList();
        advice.report(
                FindingType.GPU_IDLE,
                "The GPUs were " + held + "% busy over " + Words.duration(usage.held.ratedMs) + " of GPU time"
                        + (noTasks ? ", for most of which no task ran." : ", though tasks were running."),
                new Evidence()
                        .with("utilizationPercent", held)
                        .with("workingUtilizationPercent", working)
                        .with("sampledMs", usage.held.ratedMs)
                        .with("workingMs", usage.working.ratedMs)
                        .with("stageIds", stageIds),
                noTasks
                        ? "Release executors between jobs with dynamic allocation, or stop the app when it is done."
                        : "Those stages wait for storage or work on the CPU. Look for fallbacks and UDFs, or run the job without GPUs.");
    }
}
