package io.embertap.analysis.aggregate;

import io.embertap.analysis.store.Transaction;
import io.embertap.profile.Activity;
import io.embertap.profile.Minute;
import io.embertap.profile.RunProfile;
import io.embertap.profile.Timeline;
import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.TaskEnds;
import io.embertap.protocol.TaskOutcome;
import java.util.Arrays;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Places activity in time, on the driver's clock. Recent minutes are small rows in a ring, and a minute joins the long
 * timeline only when its place is needed, so a heartbeat rewrites one small row.
 */
final class TimelineAggregator {
    private static final long RECENT_MS = Minute.KEPT * Minute.LENGTH_MS;

    private static final int STEPS_AT_HAND = 128;

    private final Transaction rows;
    private final RunProfile run;
    private final UsageAggregator usage;

    // Each task asks for several steps, and mostly for those of the task before.
    private final @Nullable Activity[] atHand = new Activity[STEPS_AT_HAND];
    private final long[] stepsAtHand = new long[STEPS_AT_HAND];

    TimelineAggregator(Transaction rows, RunProfile run, UsageAggregator usage) {
        this.usage = usage;
        this.rows = rows;
        this.run = run;
    }

    /** Moves the run's clock forward, and counts the cores that it held meanwhile. */
    void advanceTo(long time) {
        long until = Timeline.plausible(run.endTime == null ? time : Math.min(time, run.endTime));
        if (until > run.appTime) {
            if (run.cores > 0) {
                spread(run.appTime, until, (activity, millis) -> activity.coreTimeMs += millis * run.cores);
            }
            usage.advance(run.appTime, until);
            run.appTime = until;
        }
    }

    /** An executor's event can come after later ones. This counts it, or with negative counts discounts it, since its time. */
    void holdSince(long time, int executors, int cores, int gpus) {
        long from = Math.max(Timeline.plausible(time), Timeline.plausible(run.key.startTime));
        long until = run.endTime == null ? run.appTime : Math.min(run.appTime, run.endTime);
        if (from < until) {
            spread(from, until, (activity, millis) -> activity.coreTimeMs += millis * cores);
            usage.hold(until - from, executors, cores, gpus);
        }
    }

    void addTask(TaskEnds tasks, int task) {
        long launch = tasks.get(TaskColumn.LAUNCH_TIME, task);
        long duration = tasks.get(TaskColumn.DURATION, task);
        long end = run.appTime;
        if (launch >= 0 && duration >= 0) {
            end = Timeline.plausible(Timeline.plausible(launch) + Timeline.plausible(duration));
            advanceTo(end);
            spread(launch, end, (activity, millis) -> activity.taskTimeMs += millis);
        }
        Activity activity = at(end);
        long outcome = tasks.get(TaskColumn.OUTCOME, task);
        activity.tasks++;
        activity.failedTasks += outcome == TaskOutcome.FAILED.code || outcome == TaskOutcome.RESUBMITTED.code ? 1 : 0;
        activity.executorCpuTime += Math.max(0, tasks.get(TaskColumn.EXECUTOR_CPU_TIME, task));
        activity.jvmGcTime += Math.max(0, tasks.get(TaskColumn.JVM_GC_TIME, task));
        activity.inputBytes += Math.max(0, tasks.get(TaskColumn.INPUT_BYTES, task));
        activity.outputBytes += Math.max(0, tasks.get(TaskColumn.OUTPUT_BYTES, task));
        activity.shuffleReadBytes += Math.max(0, tasks.get(TaskColumn.SHUFFLE_READ_BYTES, task));
        activity.shuffleWriteBytes += Math.max(0, tasks.get(TaskColumn.SHUFFLE_WRITE_BYTES, task));
        activity.diskBytesSpilled += Math.max(0, tasks.get(TaskColumn.DISK_BYTES_SPILLED, task));
    }

    /** Takes a bounded number of steps, however long the span: a driver's clock can jump by years. */
    private void spread(long from, long to, ObjLongConsumer<Activity> share) {
        long time = Math.max(0, from);
        long recentFrom = to - RECENT_MS;
        if (time < recentFrom) {
            Timeline timeline = timeline();
            timeline.at(recentFrom);
            while (time < recentFrom) {
                long stepEnd = time < timeline.start
                        ? timeline.start
                        : time + timeline.stepMs - (time - timeline.start) % timeline.stepMs;
                long next = Math.min(recentFrom, stepEnd);
                share.accept(timeline.at(time), next - time);
                time = next;
            }
        }
        while (time < to) {
            long next = Math.min(to, Minute.stepOf(time) + Minute.STEP_MS);
            share.accept(at(time), next - time);
            time = next;
        }
    }

    private Activity at(long time) {
        long step = Math.floorDiv(time, Minute.STEP_MS);
        int slot = (int) (step & (STEPS_AT_HAND - 1));
        Activity known = atHand[slot];
        if (known != null && stepsAtHand[slot] == step) {
            return known;
        }
        long start = time - Math.floorMod(time, Minute.LENGTH_MS);
        String key = run.runId + "/" + Math.floorMod(start / Minute.LENGTH_MS, Minute.KEPT);
        Minute minute = rows.get(RunTables.MINUTE, key);
        if (minute != null && minute.start > start) {
            return timeline().at(time);
        }
        if (minute == null || minute.start < start) {
            if (minute != null) {
                timeline().absorb(minute);
                Arrays.fill(atHand, null);
            }
            minute = new Minute();
            minute.start = start;
        }
        Activity activity = rows.put(RunTables.MINUTE, key, minute).at(time);
        stepsAtHand[slot] = step;
        atHand[slot] = activity;
        return activity;
    }

    private Timeline timeline() {
        return rows.edit(RunTables.TIMELINE, run.runId, () -> Timeline.from(run.key.startTime));
    }
}
