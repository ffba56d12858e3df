package io.embertap.listener.shuffle;

import io.embertap.protocol.Hashes;
import io.embertap.protocol.ShuffleWrite;
import org.jspecify.annotations.Nullable;

/** Digests the rows inside PySpark's batches, which come out the same wherever an attempt cuts the batches. */
final class BatchRows {
    private final long[] rows;
    private final long[] sums;

    /** Null once a record was not a batch that it can read. */
    private @Nullable PickleScanner scanner;

    BatchRows(int partitions, boolean grouped) {
        rows = new long[partitions];
        sums = new long[partitions];
        scanner = new PickleScanner(grouped);
    }

    void add(int partition, @Nullable Object key, @Nullable Object batch) {
        if (scanner == null || !(batch instanceof byte[]) || !scanner.scan((byte[]) batch)) {
            scanner = null;
            return;
        }
        rows[partition] += scanner.rows;
        // An equal total in another layout proves that repartition() moved rows. Where Python chose the partition by
        // key, which it sends as a Long, two keys with one rough hash may only have traded their values.
        sums[partition] += key instanceof Long ? scanner.sum * (Hashes.mix(partition + 1L) | 1) : scanner.sum;
    }

    void copyTo(ShuffleWrite write) {
        if (scanner != null) {
            write.innerRows = rows;
            write.innerSums = sums;
        }
    }
}
