package io.embertap.listener.shuffle;

import io.embertap.listener.support.TappedIterator;
import io.embertap.protocol.CheckGap;
import io.embertap.protocol.Event;
import io.embertap.protocol.ShuffleWrite;
import java.io.IOException;
import java.util.function.Consumer;
import org.apache.spark.Partitioner;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.shuffle.ShuffleWriter;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Product2;

/** Counts and hashes the records on their way into Spark's own writer. */
final class DigestingWriter<K, V> extends ShuffleWriter<K, V> {
    private final ShuffleWriter<K, V> writer;
    private final ShuffleWrite write;
    /** Null once records can no longer be told apart by partition. */
    private @Nullable Partitioner partitioner;

    private final boolean sqlRows;
    private final @Nullable BatchRows batches;
    private final Consumer<Event> digests;
    private @Nullable TappedIterator<Product2<K, V>> records;

    DigestingWriter(
            ShuffleWriter<K, V> writer,
            ShuffleWrite write,
            @Nullable Partitioner partitioner,
            boolean sqlRows,
            @Nullable BatchRows batches,
            Consumer<Event> digests) {
        this.writer = writer;
        this.write = write;
        this.partitioner = partitioner;
        this.sqlRows = sqlRows;
        this.batches = batches;
        this.digests = digests;
        write.rows = new long[partitioner == null ? 1 : partitioner.numPartitions()];
        write.sums = new long[write.rows.length];
    }

    @Override
    public void write(scala.collection.Iterator<Product2<K, V>> source) throws IOException {
        records = sqlRows ? new SqlRows<>(source, write, partitioner != null) : new Records(source);
        writer.write(records);
    }

    @Override
    public Option<MapStatus> stop(boolean success) {
        Option<MapStatus> status = writer.stop(success);
        if (success && records != null) {
            report(records);
        }
        return status;
    }

    private void report(TappedIterator<?> seen) {
        try {
            write.unchecked = seen.unseen();
            if (write.totalsOnly || partitioner == null || write.unchecked != null) {
                write.keepTotals(partitioner != null);
            }
            digests.accept(write);
        } catch (Throwable fault) {
            // The reads of this output then go unchecked.
        }
    }

    @Override
    public long[] getPartitionLengths() {
        return writer.getPartitionLengths();
    }

    /** The cost of the check lies here, so it keeps to its own fields. */
    private static final class SqlRows<K, V> extends TappedIterator<Product2<K, V>> {
        private final long[] rows;
        private final long[] sums;
        private final boolean partitioned;

        SqlRows(scala.collection.Iterator<Product2<K, V>> source, ShuffleWrite write, boolean partitioned) {
            super(source);
            rows = write.rows;
            sums = write.sums;
            this.partitioned = partitioned;
        }

        @Override
        public boolean hasNext() {
            return noted(source.hasNext());
        }

        @Override
        public Product2<K, V> next() {
            Product2<K, V> record = source.next();
            if (watching()) {
                try {
                    // A sum, since a repeated row would cancel itself out of an XOR.
                    long hash = SqlRowHash.of((UnsafeRow) record._2());
                    int partition = partitioned ? (Integer) record._1() : 0;
                    rows[partition]++;
                    sums[partition] += hash;
                } catch (Throwable fault) {
                    giveUp(CheckGap.CHECK_FAILED);
                }
            }
            return record;
        }
    }

    private final class Records extends TappedIterator<Product2<K, V>> {
        private final RecordHasher hasher = new RecordHasher();

        Records(scala.collection.Iterator<Product2<K, V>> source) {
            super(source);
        }

        @Override
        public boolean hasNext() {
            return noted(source.hasNext());
        }

        @Override
        public Product2<K, V> next() {
            Product2<K, V> record = source.next();
            if (watching()) {
                try {
                    add(record._1(), record._2());
                } catch (Throwable fault) {
                    giveUp(CheckGap.CHECK_FAILED);
                }
            }
            return record;
        }

        private void add(K key, V value) {
            int partition = partitioner == null ? 0 : RecordHasher.partition(key, partitioner);
            if (partition < 0) {
                partitioner = null;
                partition = 0;
            }
            write.rows[partition]++;
            write.sums[partition] += hasher.hash(key, value);
            if (batches != null) {
                batches.add(partition, key, value);
            }
        }

        @Override
        protected void sawAll() {
            write.batched = hasher.sawBytes;
            if (batches != null && partitioner != null) {
                batches.copyTo(write);
            }
        }
    }
}
