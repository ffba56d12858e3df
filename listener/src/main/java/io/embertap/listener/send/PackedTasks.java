package io.embertap.listener.send;

import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.TaskEnds;
import io.embertap.protocol.Varints;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Task rows, each as the values that differ from the row before. Most columns never do, and then cost nothing. */
final class PackedTasks {
    private static final int MAX_TASKS = 1000;
    private static final int COLUMNS = TaskColumn.ALL.size();
    private static final int MAX_ROW_BYTES = Varints.MAX_BYTES * (COLUMNS + COLUMNS / Long.SIZE + 1);
    private static final int EXECUTOR_ENTRY_BYTES = 96;

    private final Map<String, Integer> executors = new LinkedHashMap<>();
    private byte[] bytes = new byte[8 * MAX_ROW_BYTES];
    private long[] latest = unknownRow();
    private int length;
    private int count;

    void add(String executorId, long[] row) {
        if (bytes.length - length < MAX_ROW_BYTES) {
            bytes = Arrays.copyOf(bytes, bytes.length * 2);
        }
        row[TaskColumn.EXECUTOR.slot()] = executors.computeIfAbsent(executorId, id -> executors.size());
        // For each 64 columns, a bit for each that has changed, and then those values.
        int end = length;
        for (int first = 0; first < COLUMNS; first += Long.SIZE) {
            long changed = 0;
            for (int slot = first; slot < Math.min(COLUMNS, first + Long.SIZE); slot++) {
                changed |= (row[slot] == latest[slot] ? 0L : 1L) << (slot - first);
            }
            end = Varints.write(changed, bytes, end);
            for (; changed != 0; changed &= changed - 1) {
                int slot = first + Long.numberOfTrailingZeros(changed);
                latest[slot] = row[slot];
                end = Varints.write(Math.max(row[slot], TaskEnds.UNKNOWN) + 1, bytes, end);
            }
        }
        length = end;
        count++;
    }

    boolean isFull() {
        return count == MAX_TASKS;
    }

    int count() {
        return count;
    }

    long weight() {
        return length + (long) EXECUTOR_ENTRY_BYTES * executors.size();
    }

    /** Gives back the room that was kept for more rows. */
    void seal() {
        bytes = Arrays.copyOf(bytes, length);
        latest = new long[0];
    }

    TaskEnds unpack() {
        ByteBuffer source = ByteBuffer.wrap(bytes);
        long[] row = unknownRow();
        long[] @Nullable [] columns = new long[COLUMNS][];
        int[] filled = new int[COLUMNS];
        for (int task = 0; task < count; task++) {
            for (int first = 0; first < COLUMNS; first += Long.SIZE) {
                for (long changed = Varints.read(source); changed != 0; changed &= changed - 1) {
                    int slot = first + Long.numberOfTrailingZeros(changed);
                    if (task > 0) {
                        long[] values = columns[slot] == null ? new long[count] : columns[slot];
                        columns[slot] = values;
                        for (int earlier = filled[slot]; earlier < task; earlier++) {
                            values[earlier] = row[slot];
                        }
                        filled[slot] = task;
                    }
                    row[slot] = Varints.read(source) - 1;
                }
            }
        }
        TaskEnds tasks = new TaskEnds(count, new ArrayList<>(executors.keySet()));
        for (TaskColumn column : TaskColumn.ALL) {
            long[] values = columns[column.slot()];
            if (values != null) {
                Arrays.fill(values, filled[column.slot()], count, row[column.slot()]);
                tasks.setColumn(column, values);
            } else if (row[column.slot()] != TaskEnds.UNKNOWN) {
                tasks.fill(column, row[column.slot()]);
            }
        }
        return tasks;
    }

    private static long[] unknownRow() {
        long[] row = new long[COLUMNS];
        Arrays.fill(row, TaskEnds.UNKNOWN);
        return row;
    }
}
