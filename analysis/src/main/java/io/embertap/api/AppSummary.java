package io.embertap.api;

import static io.embertap.driver.config.Durations.HOUR_MS;
import static java.util.Objects.requireNonNullElse;

import io.embertap.analysis.aggregate.StoredProfile;
import io.embertap.failure.Ending;
import io.embertap.failure.Failure;
import io.embertap.failure.RootCauses;
import io.embertap.profile.GpuUsage;
import io.embertap.profile.Losses;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.RunOutcome;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A run in brief: an entry of the apps route, a record of the profiles topic, and the source of its metrics.
 *
 * @param outcome absent while it runs, and for a moment after its context stops
 * @param cause the root cause, if it failed or was killed
 * @param durationMs on its driver's clock; absent in the records of format version 1
 * @param heardAt when the broker received its latest batch
 */
public record AppSummary(
        String runId,
        String appId,
        @Nullable String attempt,
        @Nullable String launchId,
        @Nullable String driverId,
        String name,
        String workload,
        String cluster,
        Map<String, String> labels,
        String platform,
        @Nullable String sparkVersion,
        RunProfile.State state,
        @Nullable RunOutcome outcome,
        @Nullable String cause,
        @Nullable Integer exitCode,
        boolean complete,
        Losses missing,
        long startTime,
        @Nullable Long endTime,
        @Nullable Long durationMs,
        long heardAt,
        @Nullable Now now,
        int peakCores,
        @Nullable Double coreHours,
        @Nullable Double usedCoreHours,
        RunProfile.Counts jobCounts,
        RunProfile.Counts stageCounts,
        TaskFigures totals,
        @Nullable GpuFigures gpu,
        @Nullable List<GpuDevice> gpuDevices,
        Checks shuffleChecks,
        Checks resultChecks,
        int recommendationCount) {

    /** A summary is made with every change, and each device is several series. */
    private static final int MAX_GPU_DEVICES = 16;

    /** What a running app held and wanted at its latest heartbeat. */
    public record Now(int executors, int cores, int runningTasks, int pendingTasks, long starvedMs) {}

    /** The records of format version 1 have no outcome. */
    public AppSummary {
        outcome = durationMs == null && state != RunProfile.State.RUNNING ? RunOutcome.UNKNOWN : outcome;
    }

    public static AppSummary of(StoredProfile profile) {
        return of(profile, MAX_GPU_DEVICES);
    }

    static AppSummary of(StoredProfile profile, int maxGpuDevices) {
        RunProfile run = profile.run();
        GpuUsage gpus = run.usesGpu ? profile.gpuUsage() : new GpuUsage();
        Ending ending = Ending.of(profile);
        Failure failure = new RootCauses(profile).fatal(ending);
        return new AppSummary(
                run.runId,
                run.key.appId,
                run.key.attempt,
                run.app.launchId,
                run.app.placement.driverId,
                run.app.name,
                run.app.workload,
                run.key.cluster,
                run.app.labels,
                run.app.platform,
                run.app.sparkVersion,
                run.state,
                ending.outcome(),
                failure == null ? null : failure.cause(),
                ending.exitCode(),
                run.state != RunProfile.State.LOST && run.losses.none(),
                run.losses.copy(),
                run.key.startTime,
                run.endTime,
                requireNonNullElse(run.endTime, run.appTime) - run.key.startTime,
                run.heardAt,
                now(run),
                run.peakCores,
                (run.held == null ? profile.timeline().coreTimeMs() : run.held.coreMs) / HOUR_MS,
                run.usedCoreMs() / HOUR_MS,
                run.jobs.copy(),
                run.stages.copy(),
                TaskFigures.of(run.totals),
                run.usesGpu ? GpuFigures.of(run.totals, gpus.held) : null,
                GpuDevice.of(run, gpus, maxGpuDevices),
                Checks.ofShuffles(profile),
                Checks.ofResults(profile),
                profile.advice().recommendations().size());
    }

    /** What it is called, for an app that has no name too. */
    public String title() {
        return name.isBlank() ? appId : name;
    }

    public long coreTimeMs() {
        return Math.round(HOUR_MS * requireNonNullElse(coreHours, 0.0));
    }

    public long usedCoreTimeMs() {
        return Math.round(HOUR_MS * requireNonNullElse(usedCoreHours, 0.0));
    }

    public long timeMs() {
        return requireNonNullElse(durationMs, requireNonNullElse(endTime, startTime) - startTime);
    }

    private static @Nullable Now now(RunProfile run) {
        Heartbeat beat = run.heartbeat;
        if (beat == null || beat.stale || run.silent || run.state != RunProfile.State.RUNNING) {
            return null;
        }
        return new Now(
                beat.executors,
                beat.cores,
                beat.runningTasks,
                beat.pendingTasks,
                requireNonNullElse(beat.starvedMs, 0L));
    }
}
