package io.embertap.analysis.aggregate;

import io.embertap.profile.RunProfile;
import io.embertap.profile.Sketch;
import io.embertap.profile.StageProfile;
import io.embertap.profile.Status;
import io.embertap.profile.TaskTotals;
import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.TaskEnds;
import io.embertap.protocol.TaskOutcome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Adds task ends to the totals of their run, stage and executor, and to the timeline. */
final class TaskAggregator {
    private final RunProfile run;
    private final StageAggregator stages;
    private final ExecutorAggregator executors;
    private final TimelineAggregator timeline;
    private final RerunAggregator reruns;
    private final UsageAggregator usage;

    TaskAggregator(
            RunProfile run,
            StageAggregator stages,
            ExecutorAggregator executors,
            TimelineAggregator timeline,
            RerunAggregator reruns,
            UsageAggregator usage) {
        this.usage = usage;
        this.run = run;
        this.stages = stages;
        this.executors = executors;
        this.timeline = timeline;
        this.reruns = reruns;
    }

    void add(TaskEnds tasks) {
        Map<Attempt, Integer> attempts = new LinkedHashMap<>();
        int[] byAttempt = groupByAttempt(tasks, attempts);
        addToStages(tasks, byAttempt, List.copyOf(attempts.keySet()));
        List<Boolean> redone =
                attempts.keySet().stream().map(this::redoesLostWork).toList();
        addToExecutors(tasks, byAttempt);
        for (int task = 0; task < byAttempt.length; task++) {
            if (byAttempt[task] == GroupSums.NONE) {
                run.losses.tasks++;
            } else {
                timeline.addTask(tasks, task);
                long outcome = tasks.get(TaskColumn.OUTCOME, task);
                usage.task(
                        Math.max(0, tasks.get(TaskColumn.DURATION, task)),
                        outcome == TaskOutcome.FAILED.code || redone.get(byAttempt[task]));
            }
        }
        for (TaskColumn column : TaskColumn.ALL) {
            run.usesGpu |= column.gpu && tasks.column(column) != null;
        }
    }

    /** A stage that had succeeded runs again only because its output was lost. */
    private boolean redoesLostWork(Attempt attempt) {
        StageProfile first = attempt.attemptId == 0 ? null : stages.find(attempt.stageId, 0);
        return first != null && first.status == Status.SUCCEEDED;
    }

    /** Numbers the attempts as they appear. A task with no stage or outcome is in no group. */
    private static int[] groupByAttempt(TaskEnds tasks, Map<Attempt, Integer> attempts) {
        int[] groups = new int[tasks.count()];
        Attempt latest = new Attempt(-1, -1);
        int group = GroupSums.NONE;
        for (int task = 0; task < groups.length; task++) {
            long stageId = tasks.get(TaskColumn.STAGE_ID, task);
            int attemptId = (int) Math.max(0, tasks.get(TaskColumn.STAGE_ATTEMPT_ID, task));
            if (stageId < 0 || TaskOutcome.ofCode(tasks.get(TaskColumn.OUTCOME, task)) == null) {
                groups[task] = GroupSums.NONE;
                continue;
            }
            if (latest.stageId != stageId || latest.attemptId != attemptId) {
                latest = new Attempt((int) stageId, attemptId);
                group = attempts.computeIfAbsent(latest, first -> attempts.size());
            }
            groups[task] = group;
        }
        return groups;
    }

    private void addToStages(TaskEnds tasks, int[] groups, List<Attempt> attempts) {
        List<TaskTotals> sums =
                Stream.generate(TaskTotals::new).limit(attempts.size()).toList();
        GroupSums.add(tasks, groups, sums);
        int[][] succeeded = new int[sums.size()][];
        Arrays.setAll(succeeded, group -> new int[(int) sums.get(group).succeeded]);
        int[] filled = new int[sums.size()];
        for (int task = 0; task < groups.length; task++) {
            if (groups[task] != GroupSums.NONE && tasks.get(TaskColumn.OUTCOME, task) == TaskOutcome.SUCCEEDED.code) {
                succeeded[groups[task]][filled[groups[task]]++] = task;
            }
        }
        for (int group = 0; group < succeeded.length; group++) {
            StageProfile stage = stages.edit(attempts.get(group).stageId, attempts.get(group).attemptId);
            stage.totals.add(sums.get(group));
            run.totals.add(sums.get(group));
            describe(tasks, succeeded[group], stage);
            reruns.succeeded(stage, tasks, succeeded[group]);
        }
    }

    private void addToExecutors(TaskEnds tasks, int[] byAttempt) {
        List<TaskTotals> totals = new ArrayList<>();
        int[] groupAt = new int[tasks.executorIds().size()];
        Arrays.fill(groupAt, GroupSums.NONE);
        int[] groups = new int[byAttempt.length];
        for (int task = 0; task < groups.length; task++) {
            String executorId = executorId(tasks, task);
            if (byAttempt[task] == GroupSums.NONE || executorId.isEmpty()) {
                groups[task] = GroupSums.NONE;
                continue;
            }
            int position = (int) tasks.get(TaskColumn.EXECUTOR, task);
            if (groupAt[position] == GroupSums.NONE) {
                groupAt[position] = totals.size();
                totals.add(executors.totals(executorId));
            }
            groups[task] = groupAt[position];
        }
        GroupSums.add(tasks, groups, totals);
    }

    private static void describe(TaskEnds tasks, int[] succeeded, StageProfile stage) {
        long[] known = new long[succeeded.length];
        for (TaskColumn column : StageProfile.SKETCHED) {
            long[] values = tasks.column(column);
            int count = 0;
            for (int next = 0; values != null && next < succeeded.length; next++) {
                known[count] = values[succeeded[next]];
                count += known[count] >= 0 ? 1 : 0;
            }
            if (count > 0) {
                stage.sketches
                        .computeIfAbsent(column.wireName, name -> new Sketch())
                        .addAll(count == known.length ? known : Arrays.copyOf(known, count));
            }
        }
        for (int task : succeeded) {
            rank(tasks, task, stage.slowTasks);
        }
    }

    private static void rank(TaskEnds tasks, int task, List<StageProfile.SlowTask> slowest) {
        long runTime = tasks.get(TaskColumn.EXECUTOR_RUN_TIME, task);
        int place = slowest.size();
        while (place > 0 && slowest.get(place - 1).executorRunTime() < runTime) {
            place--;
        }
        if (runTime < 0 || place == StageProfile.SLOW_TASKS_KEPT) {
            return;
        }
        ToLongFunction<TaskColumn> value = column -> Math.max(0, tasks.get(column, task));
        slowest.add(
                place,
                new StageProfile.SlowTask(
                        tasks.get(TaskColumn.TASK_ID, task),
                        executorId(tasks, task),
                        runTime,
                        value.applyAsLong(TaskColumn.SHUFFLE_READ_BYTES),
                        value.applyAsLong(TaskColumn.INPUT_BYTES),
                        value.applyAsLong(TaskColumn.INPUT_RECORDS)
                                + value.applyAsLong(TaskColumn.SHUFFLE_READ_RECORDS),
                        value.applyAsLong(TaskColumn.JVM_GC_TIME)));
        if (slowest.size() > StageProfile.SLOW_TASKS_KEPT) {
            slowest.remove(StageProfile.SLOW_TASKS_KEPT);
        }
    }

    private static String executorId(TaskEnds tasks, int task) {
        long position = tasks.get(TaskColumn.EXECUTOR, task);
        return position >= 0 && position < tasks.executorIds().size()
                ? tasks.executorIds().get((int) position)
                : "";
    }

    private record Attempt(int stageId, int attemptId) {}
}
