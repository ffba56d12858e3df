package io.embertap.testing;

import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;

/** Digests of a shuffle with one reduce partition. */
public final class Digests {
    private Digests() {}

    public static ShuffleWrite write(int shuffleId, int mapIndex, long mapId, long rows, long sum) {
        ShuffleWrite write = new ShuffleWrite();
        write.shuffleId = shuffleId;
        write.mapIndex = mapIndex;
        write.mapId = mapId;
        write.rows = new long[] {rows};
        write.sums = new long[] {sum};
        return write;
    }

    public static ShuffleRead read(int shuffleId, int maps, long rows, long sum, long... mapIdRanges) {
        ShuffleRead read = new ShuffleRead();
        read.shuffleId = shuffleId;
        read.executorId = "1";
        read.endMap = maps;
        read.endPartition = 1;
        read.mapIdRanges = mapIdRanges;
        read.rows = rows;
        read.sum = sum;
        return read;
    }
}
