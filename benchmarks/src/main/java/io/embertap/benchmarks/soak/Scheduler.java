package io.embertap.benchmarks.soak;

import io.embertap.protocol.JobEnd;
import io.embertap.protocol.JobStart;
import io.embertap.protocol.StageEnd;
import io.embertap.protocol.StageStart;
import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.TaskEnds;
import io.embertap.protocol.TaskFailure;
import io.embertap.protocol.TaskOutcome;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/** Runs one job at a time on an app's executors, with Spark's retries and speculation. */
final class Scheduler {
    private record Task(int index, long id, String executorId, long launchedAt, long endsAt, boolean speculative) {}

    /** Since a task last started or ended. */
    long movedAt;

    /** While it is set, no task moves. */
    boolean frozen;

    private final App app;
    private final Random random;
    private final boolean speculates;
    private final Deque<Shape.Stage> stages = new ArrayDeque<>();
    private final List<Task> running = new ArrayList<>();
    private final Deque<Integer> waiting = new ArrayDeque<>();
    private final Shuffles shuffles;
    private boolean fails;
    private int jobId = -1;
    private int stageId = -1;
    private long submittedAt;
    private long nextTaskId;

    Scheduler(App app, Random random) {
        this.app = app;
        this.random = random;
        speculates = random.nextInt(4) == 0;
        shuffles = new Shuffles(app);
    }

    void submit(List<Shape.Stage> job, boolean willFail, long now) {
        stages.addAll(job);
        fails = willFail;
        JobStart start = new JobStart();
        start.time = app.clock(now);
        start.jobId = ++jobId;
        start.stageIds =
                IntStream.rangeClosed(stageId + 1, stageId + job.size()).boxed().toList();
        app.listener().add(start);
        startStage(now);
    }

    boolean isIdle() {
        return stages.isEmpty();
    }

    int runningTasks() {
        return running.size();
    }

    int pendingTasks() {
        return waiting.size();
    }

    long stageSubmittedAt() {
        return submittedAt;
    }

    boolean uses(String executorId) {
        return running.stream().anyMatch(task -> task.executorId.equals(executorId));
    }

    /** Plays out the time from one heartbeat to the next. */
    void run(Set<String> executorIds, long from, long to) {
        for (long now = from; !isIdle() && !frozen; ) {
            launch(executorIds, now);
            Task next =
                    running.stream().min(Comparator.comparingLong(Task::endsAt)).orElse(null);
            if (next == null || next.endsAt > to) {
                return;
            }
            now = Math.max(now, next.endsAt);
            succeed(next, now);
        }
    }

    void lose(String executorId, long now) {
        for (Task task : List.copyOf(running)) {
            if (task.executorId.equals(executorId)) {
                end(task, TaskOutcome.FAILED, now);
                TaskFailure failure = new TaskFailure();
                failure.stageId = stageId;
                failure.taskId = task.id;
                failure.executorId = executorId;
                failure.cause = "ExecutorLostFailure";
                app.listener().add(failure);
                if (running.stream().noneMatch(other -> other.index == task.index)) {
                    waiting.add(task.index);
                }
            }
        }
        shuffles.rerunMapsOf(executorId, () -> nextTaskId++);
    }

    private void launch(Set<String> executorIds, long now) {
        for (String executorId : executorIds) {
            long free = Cluster.EXECUTOR_CORES
                    - running.stream()
                            .filter(task -> task.executorId.equals(executorId))
                            .count();
            for (; free > 0 && !waiting.isEmpty(); free--) {
                start(waiting.remove(), executorId, false, now);
            }
            if (speculates
                    && free > 0
                    && running.size() == 1
                    && now - running.get(0).launchedAt > 2 * stages.element().taskMs()) {
                start(running.get(0).index, executorId, true, now);
            }
        }
    }

    private void start(int index, String executorId, boolean speculative, long now) {
        double spread = Math.exp(0.3 * random.nextGaussian()) * (random.nextInt(100) == 0 ? 4 : 1);
        running.add(new Task(
                index,
                nextTaskId++,
                executorId,
                now,
                now + 1 + Math.round(spread * stages.element().taskMs()),
                speculative));
        movedAt = now;
    }

    private void succeed(Task task, long now) {
        end(task, TaskOutcome.SUCCEEDED, now);
        shuffles.taskSucceeded(task.index, task.id, task.executorId, () -> nextTaskId++);
        List.copyOf(running).stream()
                .filter(twin -> twin.index == task.index)
                .forEach(twin -> end(twin, TaskOutcome.KILLED, now));
        if (running.isEmpty() && waiting.isEmpty()) {
            endStage(now);
        }
    }

    private void end(Task task, TaskOutcome outcome, long now) {
        running.remove(task);
        movedAt = now;
        TaskEnds ends = new TaskEnds(1, List.of(task.executorId));
        Map.of(
                        TaskColumn.STAGE_ID,
                        (long) stageId,
                        TaskColumn.STAGE_ATTEMPT_ID,
                        0L,
                        TaskColumn.TASK_ID,
                        task.id,
                        TaskColumn.INDEX,
                        (long) task.index,
                        TaskColumn.EXECUTOR,
                        0L,
                        TaskColumn.OUTCOME,
                        (long) outcome.code,
                        TaskColumn.SPECULATIVE,
                        task.speculative ? 1L : 0L,
                        TaskColumn.LAUNCH_TIME,
                        app.clock(task.launchedAt),
                        TaskColumn.DURATION,
                        Math.max(0, now - task.launchedAt))
                .forEach((column, value) -> ends.set(column, 0, value));
        app.listener().add(ends);
    }

    private void startStage(long now) {
        StageStart start = new StageStart();
        start.time = app.clock(now);
        start.stageId = ++stageId;
        start.numTasks = stages.element().tasks();
        start.shuffleId = stages.size() > 1 ? stageId : null;
        app.listener().add(start);
        shuffles.stageStarted(
                stageId,
                start.numTasks,
                stages.stream().skip(1).mapToInt(Shape.Stage::tasks).findFirst().orElse(0));
        IntStream.range(0, start.numTasks).forEach(waiting::add);
        submittedAt = now;
    }

    private void endStage(long now) {
        StageEnd stage = new StageEnd();
        stage.time = app.clock(now);
        stage.stageId = stageId;
        stage.numTasks = stages.remove().tasks();
        app.listener().add(stage);
        if (!isIdle()) {
            startStage(now);
            return;
        }
        JobEnd job = new JobEnd();
        job.time = app.clock(now);
        job.jobId = jobId;
        if (fails) {
            job.fail("java.lang.ArithmeticException");
        }
        app.listener().add(job);
    }
}
