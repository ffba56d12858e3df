package io.embertap.benchmarks.soak;

import io.embertap.driver.app.CheckStates;
import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** The digests of an app's shuffles. A map task that runs again writes the same rows, unless that is the fault. */
final class Shuffles {
    private final App app;

    /** By map task, the latest attempt: of the shuffle that the running stage reads, and of the one that it writes. */
    private Map<Integer, ShuffleWrite> read = new TreeMap<>();

    private Map<Integer, ShuffleWrite> written = new TreeMap<>();

    private int stageId;
    private int tasks;
    private int readers;
    private boolean planted;

    Shuffles(App app) {
        this.app = app;
    }

    /** A stage with no readers is the last of its job. */
    void stageStarted(int id, int taskCount, int readerCount) {
        read = written;
        written = new TreeMap<>();
        stageId = id;
        tasks = taskCount;
        readers = readerCount;
    }

    void taskSucceeded(int index, long taskId, String executorId, LongSupplier taskIds) {
        if (!app.info.shuffleCheck.equals(CheckStates.ON)) {
            return;
        }
        if (!read.isEmpty()) {
            app.listener().add(read(index, taskId, executorId));
            if (app.fault == Fault.UNSTABLE_RETRY && !planted) {
                planted = true;
                read.replaceAll((map, first) -> write(stageId - 1, map, taskIds.getAsLong(), executorId, tasks, 1));
            }
        }
        if (readers > 0) {
            written.put(index, write(stageId, index, taskId, executorId, readers, 0));
        }
    }

    void rerunMapsOf(String lostExecutorId, LongSupplier taskIds) {
        for (Map<Integer, ShuffleWrite> shuffle : List.of(read, written)) {
            shuffle.replaceAll((map, old) -> old.executorId.equals(lostExecutorId)
                    ? write(old.shuffleId, map, taskIds.getAsLong(), "other", old.rows.length, 0)
                    : old);
        }
    }

    private ShuffleWrite write(int shuffleId, int map, long taskId, String executorId, int partitions, int shift) {
        ShuffleWrite write = new ShuffleWrite();
        write.shuffleId = shuffleId;
        write.stageId = shuffleId;
        write.mapIndex = map;
        write.mapId = taskId;
        write.executorId = executorId;
        write.rows = IntStream.range(0, partitions)
                .mapToLong(partition -> 1 + (partition + shift) % partitions)
                .toArray();
        write.sums = Arrays.stream(write.rows).map(rows -> rows * 7919 + map).toArray();
        app.listener().add(write);
        return write;
    }

    private ShuffleRead read(int partition, long taskId, String executorId) {
        ShuffleRead got = new ShuffleRead();
        got.shuffleId = stageId - 1;
        got.stageId = stageId;
        got.taskId = taskId;
        got.taskPartition = partition;
        got.executorId = executorId;
        got.maps = read.size();
        got.partitions = tasks;
        got.endMap = read.size();
        got.startPartition = partition;
        got.endPartition = partition + 1;
        BitSet ids = new BitSet();
        for (ShuffleWrite write : read.values()) {
            ids.set((int) write.mapId);
            got.rows += write.rows[partition];
            got.sum += write.sums[partition];
        }
        got.mapIdRanges = IntStream.rangeClosed(0, ids.length())
                .filter(id -> ids.get(id) != (id > 0 && ids.get(id - 1)))
                .asLongStream()
                .toArray();
        got.sum += app.fault == Fault.DAMAGED_BLOCK && partition == 0 ? 1 : 0;
        return got;
    }
}
