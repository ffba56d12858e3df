package io.embertap.analysis.aggregate;

import static io.embertap.protocol.TaskColumn.DURATION;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.embertap.analysis.store.Transaction;
import io.embertap.driver.app.Platform;
import io.embertap.driver.app.ProcessSizes;
import io.embertap.driver.config.SparkSettings;
import io.embertap.profile.ExecutorProfile;
import io.embertap.profile.Held;
import io.embertap.profile.HeldByDay;
import io.embertap.profile.RunProfile;
import io.embertap.profile.Timeline;
import io.embertap.protocol.AppInfo;
import io.embertap.protocol.ClusterManager;
import io.embertap.protocol.Environment;
import io.embertap.protocol.Heartbeat;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Counts the cores, executors and GPUs that a run holds, and notes the counts at each midnight. */
public final class UsageAggregator {
    private final Transaction rows;
    private final RunProfile run;
    private final Held held;

    UsageAggregator(Transaction rows, RunProfile run) {
        this.rows = rows;
        this.run = run;
        held = requireNonNull(run.held);
    }

    /** Gives a run of format version 1 its counts from its timeline, and today's workload. Returns whether it was one. */
    public static boolean migrate(Transaction rows, RunProfile run) {
        if (run.held != null) {
            return false;
        }
        StoredProfile profile = new StoredProfile(rows, rows.put(RunTables.RUN, run.runId, run));
        Held held = new Held();
        List<ExecutorProfile> executors = profile.executors();
        double cores = Math.max(
                1,
                executors.stream()
                        .mapToInt(each -> requireNonNullElse(each.cores, 0))
                        .sum());
        double count = executors.stream().filter(each -> each.cores != null).count();
        double gpus = executors.stream()
                .mapToInt(each -> requireNonNullElse(each.gpus, 0))
                .sum();
        Timeline timeline = profile.timeline();
        int today = HeldByDay.dayOf(run.appTime);
        new TreeMap<>(timeline.steps).forEach((position, step) -> {
            held.coreMs += step.coreTimeMs;
            held.taskMs += step.taskTimeMs;
            held.executorMs = Math.round(held.coreMs * count / cores);
            held.gpuMs = Math.round(held.coreMs * gpus / cores);
            int day = HeldByDay.dayOf(timeline.start + position * timeline.stepMs);
            if (day < today) {
                rows.edit(RunTables.DAYS, run.runId, HeldByDay::new).close(day, held.copy());
            }
        });
        held.taskMs = run.totals.get(DURATION);
        run.held = held;
        run.gpus = executors.stream()
                .filter(each -> each.removeTime == null)
                .mapToInt(each -> requireNonNullElse(each.gpus, 0))
                .sum();
        size(run, profile.environment());
        AppInfo sent = run.app;
        run.app = new AppInfo();
        run.describe(sent);
        return true;
    }

    /** Notes how large the run's executors and tasks are. */
    static void size(RunProfile run, @Nullable Environment environment) {
        if (environment == null) {
            return;
        }
        SparkSettings settings = new SparkSettings(environment.settings);
        ClusterManager manager = settings.textOr("spark.master", "").startsWith("yarn")
                ? ClusterManager.YARN
                : run.app.placement.manager;
        String role = manager == ClusterManager.LOCAL ? "driver" : "executor";
        long heap = ProcessSizes.heap(settings, role);
        boolean contained = manager == ClusterManager.YARN || manager == ClusterManager.KUBERNETES;
        run.executorMemoryBytes = heap
                + (contained ? ProcessSizes.overhead(settings, Platform.of(run.app), role, heap) : 0)
                + ProcessSizes.forTasks(settings, manager);
        run.taskCpus = ProcessSizes.taskCpus(settings);
    }

    /** Takes a bounded number of steps, however long the span. */
    void advance(long from, long until) {
        long time = from;
        int lastDay = HeldByDay.dayOf(until);
        for (int day = HeldByDay.dayOf(from); day < lastDay; ) {
            long midnight = (day + 1) * HeldByDay.DAY_MS;
            hold(midnight - time, run.executors, run.cores, run.gpus);
            time = midnight;
            rows.edit(RunTables.DAYS, run.runId, HeldByDay::new).close(day, held.copy());
            day = run.executors == 0 ? lastDay : Math.max(day + 1, lastDay - HeldByDay.MAX_DAYS);
        }
        hold(until - time, run.executors, run.cores, run.gpus);
    }

    /** The counts are negative where it turns out that less was held. */
    void hold(long millis, int executors, int cores, int gpus) {
        held.executorMs += millis * executors;
        held.coreMs += millis * cores;
        held.gpuMs += millis * gpus;
    }

    void task(long durationMs, boolean retried) {
        held.taskMs += durationMs;
        held.retriedMs += retried ? durationMs : 0;
    }

    /** Call it before the heartbeat replaces the last one. */
    void heartbeat(Heartbeat next) {
        Heartbeat last = run.heartbeat;
        long sinceMs = last == null ? 0 : Math.max(0, Math.min(next.time - last.time, 3 * next.intervalMs));
        int running = last == null || next.stale ? 0 : Math.min(last.runningTasks, next.runningTasks);
        run.busyMs = next.runningTasks == 0 ? held.taskMs : Math.max(held.taskMs, run.busyMs + sinceMs * running);
    }
}
