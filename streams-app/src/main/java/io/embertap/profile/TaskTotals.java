package io.embertap.profile;

import io.embertap.protocol.TaskColumn;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Exact counts and sums over task ends, failed and killed ones included. */
public final class TaskTotals {
    private static final int FIRST_SLOT = TaskColumn.DURATION.slot();

    public long succeeded;
    public long failed;
    public long killed;

    /**
     * Spark's own metrics in the columns' order, up to the last that is not 0. A batch rewrites these for each of its
     * executors, and their names would cost more than all the rest.
     */
    private long[] sums = {};

    /** By the column's wire name. What no task reported is absent. */
    private @Nullable Map<String, Long> gpu;

    public long get(TaskColumn column) {
        if (column.gpu) {
            return gpu == null ? 0 : gpu.getOrDefault(column.wireName, 0L);
        }
        int position = column.slot() - FIRST_SLOT;
        return position >= 0 && position < sums.length ? sums[position] : 0;
    }

    public boolean hasGpuMetric(TaskColumn column) {
        return gpu != null && gpu.containsKey(column.wireName);
    }

    public void fold(TaskColumn column, long value) {
        if (column.gpu) {
            gpu = gpu == null ? new TreeMap<>() : gpu;
            gpu.merge(column.wireName, value, column.fold == TaskColumn.Fold.MAX ? Math::max : Long::sum);
        } else if (value != 0 && column.fold != TaskColumn.Fold.NONE) {
            makeRoom(column.slot() - FIRST_SLOT + 1);
            sums[column.slot() - FIRST_SLOT] += value;
        }
    }

    public void add(TaskTotals other) {
        succeeded += other.succeeded;
        failed += other.failed;
        killed += other.killed;
        makeRoom(other.sums.length);
        for (int position = 0; position < other.sums.length; position++) {
            sums[position] += other.sums[position];
        }
        if (other.gpu != null) {
            other.gpu.forEach((name, value) -> {
                TaskColumn column = TaskColumn.named(name);
                if (column != null) {
                    fold(column, value);
                }
            });
        }
    }

    private void makeRoom(int length) {
        if (sums.length < length) {
            sums = Arrays.copyOf(sums, length);
        }
    }
}
