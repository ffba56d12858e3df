package io.embertap.benchmarks.load;

import io.embertap.driver.config.ListenerKeys;
import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The digests of a sound shuffle between two stages of equal size, whose task ids run on from stage to stage. */
record SyntheticDigests(int shuffleId, int tasks) {
    private static final long ROWS_PER_BLOCK = 1000;
    private static final long SPREAD = 0x9e3779b97f4a7c15L;

    ShuffleWrite write(int map) {
        ShuffleWrite write = new ShuffleWrite();
        write.shuffleId = shuffleId;
        write.stageId = 2 * shuffleId;
        write.mapIndex = map;
        write.mapId = firstMapId() + map;
        write.totalsOnly = totalsOnly();
        write.rows = new long[write.totalsOnly ? 1 : tasks];
        Arrays.fill(write.rows, ROWS_PER_BLOCK * tasks / write.rows.length);
        write.sums = write.totalsOnly
                ? new long[] {sumOverAll(map)}
                : IntStream.range(0, tasks)
                        .mapToLong(partition -> sum(map, partition))
                        .toArray();
        return write;
    }

    ShuffleRead read(int partition) {
        ShuffleRead read = new ShuffleRead();
        read.shuffleId = shuffleId;
        read.stageId = 2 * shuffleId + 1;
        read.taskId = firstMapId() + tasks + partition;
        read.taskPartition = partition;
        read.maps = tasks;
        read.partitions = tasks;
        read.endMap = tasks;
        read.startPartition = partition;
        read.endPartition = partition + 1;
        read.totalsOnly = totalsOnly();
        read.mapIdRanges = totalsOnly() ? new long[0] : new long[] {firstMapId(), firstMapId() + tasks};
        read.rows = ROWS_PER_BLOCK * tasks;
        read.sum = sumOverAll(partition);
        return read;
    }

    private boolean totalsOnly() {
        return (long) tasks * tasks > Long.parseLong(ListenerKeys.MAX_SHUFFLE_CELLS.fallback);
    }

    private long firstMapId() {
        return 2L * shuffleId * tasks;
    }

    /** Over a map's partitions or a partition's maps, which the sums' symmetry makes the same. */
    private long sumOverAll(int index) {
        return sum(index, 0) * (tasks * (tasks + 1L) / 2);
    }

    private static long sum(int map, int partition) {
        return (map + 1L) * (partition + 1L) * SPREAD;
    }
}
