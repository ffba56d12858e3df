package io.embertap.analysis.aggregate;

import static java.util.Objects.requireNonNullElse;

import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.profile.ExecutorProfile;
import io.embertap.profile.RunProfile;
import io.embertap.profile.TaskTotals;
import io.embertap.protocol.ExecutorAdded;
import io.embertap.protocol.ExecutorMemory;
import io.embertap.protocol.ExecutorRemoved;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps a run's live executors, and those that it lost or released most recently. */
final class ExecutorAggregator {
    private final Transaction rows;
    private final RunProfile run;
    private final TimelineAggregator timeline;

    ExecutorAggregator(Transaction rows, RunProfile run, TimelineAggregator timeline) {
        this.timeline = timeline;
        this.rows = rows;
        this.run = run;
    }

    void added(ExecutorAdded event) {
        ExecutorProfile executor = edit(event.executorId);
        if (executor.addTime != null) {
            return;
        }
        executor.addTime = event.time;
        executor.host = event.host;
        executor.resourceProfileId = event.resourceProfileId;
        executor.cores = event.cores;
        executor.gpus = event.gpus == 0 ? null : event.gpus;
        hold(run.executors + 1, run.cores + event.cores);
        run.gpus += event.gpus;
        timeline.holdSince(event.time, 1, event.cores, event.gpus);
    }

    void removed(ExecutorRemoved event) {
        ExecutorProfile executor = edit(event.executorId);
        if (executor.removeTime != null) {
            return;
        }
        executor.removeTime = executor.addTime == null ? event.time : Math.max(executor.addTime, event.time);
        executor.removeReason = event.reason;
        if (executor.cores != null) {
            int gpus = requireNonNullElse(executor.gpus, 0);
            // After a loss of events, a heartbeat may have taken it off already.
            if (run.losses.none() || run.heartbeat == null) {
                timeline.holdSince(executor.removeTime, -1, -executor.cores, -gpus);
            }
            hold(run.executors - 1, run.cores - executor.cores);
            run.gpus = Math.max(0, run.gpus - gpus);
        }
        String displaced = RecentRows.admit(rows, run, RunTables.EXECUTOR, key(event.executorId));
        if (displaced != null && !displaced.equals(key(event.executorId)) && !run.keepsAll) {
            forget(displaced);
        }
    }

    /** Tasks and heartbeats from after the app's end can come before word of that end. What was held since does not count. */
    void endingAt(long end) {
        if (run.endTime != null || run.appTime <= end || (!run.losses.none() && run.heartbeat != null)) {
            return;
        }
        for (ExecutorProfile executor : rows.list(RunTables.EXECUTOR, run.runId + "/")) {
            if (executor.addTime != null && executor.cores != null) {
                int gpus = requireNonNullElse(executor.gpus, 0);
                timeline.holdSince(Math.max(end, executor.addTime), -1, -executor.cores, -gpus);
                timeline.holdSince(
                        Math.max(end, requireNonNullElse(executor.removeTime, run.appTime)), 1, executor.cores, gpus);
            }
        }
    }

    /** Returns an executor's totals, to add to. */
    TaskTotals totals(String executorId) {
        return rows.edit(RunTables.EXECUTOR_TOTALS, ExecutorTotals.key(run.runId, executorId), ExecutorTotals::new)
                .byId
                .computeIfAbsent(executorId, first -> new TaskTotals());
    }

    private void forget(String key) {
        ExecutorProfile executor = rows.get(RunTables.EXECUTOR, key);
        if (executor == null) {
            return;
        }
        rows.delete(RunTables.EXECUTOR, key);
        String totalsKey = ExecutorTotals.key(run.runId, executor.executorId);
        Map<String, TaskTotals> totals = rows.edit(RunTables.EXECUTOR_TOTALS, totalsKey, ExecutorTotals::new).byId;
        totals.remove(executor.executorId);
        if (totals.isEmpty()) {
            rows.delete(RunTables.EXECUTOR_TOTALS, totalsKey);
        }
    }

    void memory(ExecutorMemory event) {
        ExecutorProfile executor = edit(event.executorId);
        event.peaks.forEach((metric, bytes) -> executor.peakMemory.merge(metric, bytes, Math::max));
    }

    void hold(int executors, int cores) {
        run.executors = Math.max(0, executors);
        run.cores = Math.max(0, cores);
        run.peakCores = Math.max(run.peakCores, cores);
        run.peakExecutors = Math.max(run.peakExecutors, executors);
    }

    @Nullable
    String hostOf(String executorId) {
        ExecutorProfile executor = rows.get(RunTables.EXECUTOR, key(executorId));
        return executor == null ? null : executor.host;
    }

    int profileOf(String executorId) {
        ExecutorProfile executor = rows.get(RunTables.EXECUTOR, key(executorId));
        return executor == null ? 0 : executor.resourceProfileId;
    }

    private ExecutorProfile edit(String executorId) {
        return rows.edit(RunTables.EXECUTOR, key(executorId), () -> {
            ExecutorProfile executor = new ExecutorProfile();
            executor.executorId = executorId;
            return executor;
        });
    }

    private String key(String executorId) {
        return run.runId + "/" + Table.segment(executorId);
    }
}
