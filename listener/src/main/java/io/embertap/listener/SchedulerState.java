package io.embertap.listener;

import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.TaskOutcome;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;

/** What the app holds and wants. Spark has no event for a request of executors, so demand is inferred from stages. */
final class SchedulerState {
    /** Stages pile up only if Spark's bus drops their ends. */
    private static final int MAX_STAGES = 10_000;

    private final LongSupplier monotonicMs;
    private final long createdAt;
    private final Map<String, Executor> executors = new HashMap<>();
    private final Map<Integer, Stage> stages = new LinkedHashMap<>();

    private boolean awaitsFirstExecutor;
    private long doubtedUntil = Long.MIN_VALUE;
    private long lastTaskAt = Long.MIN_VALUE;
    private long lastExecutorChangeAt = Long.MIN_VALUE;

    SchedulerState(boolean wantsExecutorsAtStart, LongSupplier monotonicMs) {
        this.awaitsFirstExecutor = wantsExecutorsAtStart;
        this.monotonicMs = monotonicMs;
        this.createdAt = monotonicMs.getAsLong();
    }

    synchronized void executorAdded(String id, int cores, int profile) {
        executors.put(id, new Executor(cores, profile));
        awaitsFirstExecutor = false;
        lastExecutorChangeAt = monotonicMs.getAsLong();
    }

    synchronized void executorRemoved(String id) {
        // Spark also announces the removal of executors that never started.
        if (executors.remove(id) != null) {
            lastExecutorChangeAt = monotonicMs.getAsLong();
        }
    }

    synchronized boolean hasExecutor(String id) {
        return executors.containsKey(id);
    }

    /** The time is Spark's own, from the wall clock. The profile is that of the executors which can run the stage. */
    synchronized void stageSubmitted(int stageId, int attempt, int tasks, int profile, long submissionTime) {
        Stage stage = new Stage(attempt, tasks, profile, monotonicMs.getAsLong());
        stage.doubted = submissionTime <= doubtedUntil;
        stages.put(stageId, stage);
        if (stages.size() > MAX_STAGES) {
            stages.remove(stages.keySet().iterator().next());
        }
    }

    synchronized void stageCompleted(int stageId) {
        stages.remove(stageId);
    }

    synchronized void taskStarted(int stageId, int attempt, long now) {
        awaitsFirstExecutor = false;
        lastTaskAt = now;
        Stage stage = stages.get(stageId);
        if (stage != null && stage.attempt == attempt) {
            stage.running++;
        }
    }

    synchronized void taskEnded(int stageId, int attempt, int index, TaskOutcome outcome, long now) {
        lastTaskAt = now;
        Stage stage = stages.get(stageId);
        if (stage == null || stage.attempt != attempt) {
            return;
        }
        if (outcome == TaskOutcome.RESUBMITTED) {
            stage.done.clear(index);
            return;
        }
        stage.running = Math.max(0, stage.running - 1);
        if (outcome == TaskOutcome.SUCCEEDED) {
            stage.done.set(index);
        }
    }

    /**
     * After a lost event, a stage that seems to wait may be long over. It must not count as demand, even if its start is
     * still queued on the way here.
     */
    synchronized void doubtDemand(long wallTime) {
        doubtedUntil = wallTime;
        awaitsFirstExecutor = false;
        stages.values().forEach(stage -> stage.doubted = true);
    }

    synchronized void describe(Heartbeat heartbeat) {
        long now = monotonicMs.getAsLong();
        Set<Integer> servedProfiles = new HashSet<>();
        for (Executor executor : executors.values()) {
            heartbeat.executors++;
            heartbeat.cores += executor.cores;
            servedProfiles.add(executor.profile);
        }
        long wantingSince = awaitsFirstExecutor ? createdAt : Long.MAX_VALUE;
        long servedSince = Long.MAX_VALUE;
        for (Stage stage : stages.values()) {
            if (stage.doubted) {
                continue;
            }
            int pending = Math.max(0, stage.tasks - stage.done.cardinality() - stage.running);
            heartbeat.runningTasks += stage.running;
            heartbeat.pendingTasks += pending;
            if (pending > 0 && !servedProfiles.contains(stage.profile)) {
                wantingSince = Math.min(wantingSince, stage.submittedAt);
                heartbeat.starvedOfOwnProfile |= stage.profile != 0;
            } else if (pending > 0) {
                servedSince = Math.min(servedSince, stage.submittedAt);
            }
        }
        boolean anyRunning = stages.values().stream().anyMatch(stage -> stage.running > 0);
        if (wantingSince != Long.MAX_VALUE && !anyRunning) {
            heartbeat.starvedMs = now - Math.max(wantingSince, Math.max(lastTaskAt, lastExecutorChangeAt));
        } else if (servedSince != Long.MAX_VALUE && !anyRunning) {
            heartbeat.unscheduledMs = now - Math.max(servedSince, Math.max(lastTaskAt, lastExecutorChangeAt));
        }
        heartbeat.sinceTaskMs = lastTaskAt == Long.MIN_VALUE ? null : now - lastTaskAt;
        heartbeat.sinceExecutorChangeMs = lastExecutorChangeAt == Long.MIN_VALUE ? null : now - lastExecutorChangeAt;
    }

    private static final class Executor {
        final int cores;
        final int profile;

        Executor(int cores, int profile) {
            this.cores = cores;
            this.profile = profile;
        }
    }

    private static final class Stage {
        final int attempt;
        final int tasks;
        final int profile;
        final long submittedAt;
        final BitSet done = new BitSet();
        int running;
        boolean doubted;

        Stage(int attempt, int tasks, int profile, long submittedAt) {
            this.attempt = attempt;
            this.tasks = tasks;
            this.profile = profile;
            this.submittedAt = submittedAt;
        }
    }
}
