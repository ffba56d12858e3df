package io.embertap.profile;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.Varints;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Exact counts and sums over task ends, failed and killed ones included. */
public final class TaskTotals {
    private static final int FIRST_SLOT = TaskColumn.DURATION.slot();
    private static final int COUNTS = 3;

    public long succeeded;
    public long failed;
    public long killed;

    /** In the columns' order, up to the last that is known. A GPU metric is one more than its value, and 0 if unreported. */
    private long[] metrics = {};

    /** A batch rewrites the totals of each of its executors, and names would cost more than all the rest. */
    @JsonValue
    public byte[] pack() {
        byte[] packed = new byte[Varints.MAX_BYTES * (COUNTS + 1 + metrics.length)];
        int end = 0;
        for (long count : new long[] {succeeded, failed, killed, metrics.length}) {
            end = Varints.write(count, packed, end);
        }
        for (long metric : metrics) {
            end = Varints.write(metric, packed, end);
        }
        return Arrays.copyOf(packed, end);
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static TaskTotals unpack(byte[] packed) {
        ByteBuffer source = ByteBuffer.wrap(packed);
        TaskTotals totals = new TaskTotals();
        totals.succeeded = Varints.read(source);
        totals.failed = Varints.read(source);
        totals.killed = Varints.read(source);
        totals.metrics = new long[(int) Varints.read(source)];
        for (int position = 0; position < totals.metrics.length; position++) {
            totals.metrics[position] = Varints.read(source);
        }
        return totals;
    }

    public long get(TaskColumn column) {
        return hasGpuMetric(column) ? held(column) - 1 : held(column);
    }

    public boolean hasGpuMetric(TaskColumn column) {
        return column.gpu && held(column) != 0;
    }

    public void fold(TaskColumn column, long value) {
        if (column.fold == TaskColumn.Fold.NONE || (value == 0 && !column.gpu)) {
            return;
        }
        long folded = column.fold == TaskColumn.Fold.MAX ? Math.max(get(column), value) : get(column) + value;
        int position = column.slot() - FIRST_SLOT;
        if (metrics.length <= position) {
            metrics = Arrays.copyOf(metrics, position + 1);
        }
        metrics[position] = column.gpu ? folded + 1 : folded;
    }

    public void add(TaskTotals other) {
        succeeded += other.succeeded;
        failed += other.failed;
        killed += other.killed;
        for (int slot = Math.min(FIRST_SLOT + other.metrics.length, TaskColumn.ALL.size()) - 1;
                slot >= FIRST_SLOT;
                slot--) {
            TaskColumn column = TaskColumn.ALL.get(slot);
            if (other.held(column) != 0) {
                fold(column, other.get(column));
            }
        }
    }

    private long held(TaskColumn column) {
        int position = column.slot() - FIRST_SLOT;
        return position >= 0 && position < metrics.length ? metrics[position] : 0;
    }
}
