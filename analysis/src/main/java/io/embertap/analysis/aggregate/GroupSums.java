package io.embertap.analysis.aggregate;

import static java.util.Objects.requireNonNull;

import io.embertap.profile.TaskTotals;
import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.TaskEnds;
import io.embertap.protocol.TaskOutcome;
import java.util.Arrays;
import java.util.List;

/** Sums task ends by group, a column at a time. */
final class GroupSums {
    /** In place of a group, for a task that is left out. */
    static final int NONE = -1;

    private GroupSums() {}

    /** Adds each task to the totals at the position that it has in {@code groups}. */
    static void add(TaskEnds tasks, int[] groups, List<TaskTotals> totals) {
        for (int task = 0; task < groups.length; task++) {
            if (groups[task] != NONE) {
                TaskTotals group = totals.get(groups[task]);
                switch (requireNonNull(TaskOutcome.ofCode(tasks.get(TaskColumn.OUTCOME, task)))) {
                    case SUCCEEDED -> group.succeeded++;
                    case KILLED -> group.killed++;
                    case FAILED, RESUBMITTED -> group.failed++;
                }
            }
        }
        long[] folded = new long[totals.size()];
        // From the last column on, so that the totals grow only once.
        for (int slot = TaskColumn.ALL.size() - 1; slot >= 0; slot--) {
            TaskColumn column = TaskColumn.ALL.get(slot);
            long[] values = tasks.column(column);
            if (values != null && column.fold != TaskColumn.Fold.NONE && (column.gpu || !tasks.isZero(column))) {
                fold(values, column.fold == TaskColumn.Fold.MAX, groups, folded);
                for (int group = 0; group < folded.length; group++) {
                    if (folded[group] != TaskEnds.UNKNOWN) {
                        totals.get(group).fold(column, folded[group]);
                    }
                }
            }
        }
    }

    private static void fold(long[] values, boolean max, int[] groups, long[] folded) {
        Arrays.fill(folded, TaskEnds.UNKNOWN);
        for (int task = 0; task < groups.length; task++) {
            int group = groups[task];
            if (group != NONE && values[task] >= 0) {
                long soFar = folded[group];
                folded[group] = max || soFar == TaskEnds.UNKNOWN ? Math.max(soFar, values[task]) : soFar + values[task];
            }
        }
    }
}
