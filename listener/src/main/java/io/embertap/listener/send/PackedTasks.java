package io.embertap.listener.send;

import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.TaskEnds;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** Task rows as variable-length integers. As plain longs, a full buffer would take five times the driver's memory. */
final class PackedTasks {
    private static final int MAX_TASKS = 1000;
    private static final int MAX_ROW_BYTES = 10 * (TaskColumn.ALL.size() + 1);
    private static final int EXECUTOR_ENTRY_BYTES = 96;

    private final Map<String, Integer> executors = new LinkedHashMap<>();
    private byte[] bytes = new byte[MAX_ROW_BYTES];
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
        write(width);
        for (int slot = 0; slot < width; slot++) {
            write(Math.max(row[slot], TaskEnds.UNKNOWN) + 1);
        }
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
        for (int task = 0; task < count; task++) {
            long width = read(source);
            for (int slot = 0; slot < width; slot++) {
                tasks.set(TaskColumn.ALL.get(slot), task, read(source) - 1);
            }
        }
        return tasks;
    }

    private void write(long value) {
        long rest = value;
        while ((rest & ~0x7fL) != 0) {
            bytes[length++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        bytes[length++] = (byte) rest;
    }

    private static long read(ByteBuffer source) {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = source.get();
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }
}
