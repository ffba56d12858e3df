package io.embertap.profile;

import io.embertap.protocol.TaskColumn;
import java.util.Map;
import java.util.TreeMap;

/** Exact counts and sums over task ends, failed and killed ones included. */
public final class TaskTotals {
    public long succeeded;
    public long failed;
    public long killed;

    /** By the column's wire name. A metric that no task reported is absent. */
    public Map<String, Long> metrics = new TreeMap<>();

    public long get(TaskColumn column) {
        return metrics.getOrDefault(column.wireName, 0L);
    }

    public void fold(TaskColumn column, long value) {
        metrics.merge(column.wireName, value, column.fold == TaskColumn.Fold.MAX ? Math::max : Long::sum);
    }

    public void add(TaskTotals other) {
        succeeded += other.succeeded;
        failed += other.failed;
        killed += other.killed;
        other.metrics.forEach((name, value) -> {
            TaskColumn column = TaskColumn.named(name);
            if (column != null) {
                fold(column, value);
            }
        });
    }
}
