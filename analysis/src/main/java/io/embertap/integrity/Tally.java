package io.embertap.integrity;

import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import java.util.Arrays;

/** A number of rows and the sum of their hashes. */
record Tally(long rows, long sum) {
    static final Tally NOTHING = new Tally(0, 0);

    static Tally of(ShuffleRead read) {
        return new Tally(read.rows, read.sum);
    }

    static Tally whole(ShuffleWrite write) {
        return new Tally(
                Arrays.stream(write.rows).sum(), Arrays.stream(write.sums).sum());
    }

    /** What a write holds for the partitions of a read. */
    static Tally share(ShuffleWrite write, ShuffleRead read) {
        return share(write.rows, write.sums, read);
    }

    static Tally share(long[] rows, long[] sums, ShuffleRead read) {
        long count = 0;
        long sum = 0;
        for (int partition = read.startPartition; partition < read.endPartition; partition++) {
            count += rows[partition];
            sum += sums[partition];
        }
        return new Tally(count, sum);
    }

    Tally plus(Tally other) {
        return new Tally(rows + other.rows, sum + other.sum);
    }
}
