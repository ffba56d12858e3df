package io.embertap.listener.send;

import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.TaskEnds;
import io.embertap.protocol.Varints;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** Task rows as variable-length integers. As plain longs, a full buffer would take five times the driver's memory. */
final class PackedTasks {
    private static final int MAX_TASKS = 1000;
    private static final int MAX_ROW_BYTES = Varints.MAX_BYTES * (TaskColumn.ALL.size() + 1);
    private static final int EXECUTOR_ENTRY_BYTES = 96;

    private final Map<String, Integer> executors = new LinkedHashMap<>();
    private byte[] bytes = new byte[8 * MAX_ROW_BYTES];
    private int length;
    private int count;

    void add(String executorId, long[] row) {
        if (bytes.length - length < MAX_ROW_BYTES) {
            bytes = Arrays.copyOf(bytes, bytes.length * 2);
        }
        row[TaskColumn.EXECUTOR.slot()] = executors.computeIfAbsent(executorId, id -> executors.size());
        // The GPU columns come last, and most tasks have none.
        int width = row.length;
        while (width > 0 && row[width - 1] < 0) {
            width--;
        }
        int end = Varints.write(width, bytes, length);
        for (int slot = 0; slot < width; slot++) {
            end = Varints.write(Math.max(row[slot], TaskEnds.UNKNOWN) + 1, bytes, end);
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
    }

    TaskEnds unpack() {
        TaskEnds tasks = new TaskEnds(count, new ArrayList<>(executors.keySet()));
        ByteBuffer source = ByteBuffer.wrap(bytes);
        long[] row = new long[TaskColumn.ALL.size()];
        for (int task = 0; task < count; task++) {
            int width = (int) Varints.read(source);
            for (int slot = 0; slot < width; slot++) {
                row[slot] = Varints.read(source) - 1;
            }
            Arrays.fill(row, width, row.length, TaskEnds.UNKNOWN);
            tasks.setRow(task, row);
        }
        return tasks;
    }
}
