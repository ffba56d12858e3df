package io.embertap.listener.shuffle;

import io.embertap.listener.support.TappedIterator;
import io.embertap.protocol.Event;
import io.embertap.protocol.ShuffleWrite;
import java.io.IOException;
import java.util.function.Consumer;
import org.apache.spark.Partitioner;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.shuffle.ShuffleWriter;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Product2;

/** Counts and hashes the records on their way into Spark's own writer. */
final class DigestingWriter<K, V> extends ShuffleWriter<K, V> {
    private final ShuffleWriter<K, V> writer;
    private final ShuffleWrite write;
    /** Null once records can no longer be told apart by partition. */
    private @Nullable Partitioner partitioner;

    private final RecordHasher hasher;
    private final @Nullable BatchRows batches;
    private final Consumer<Event> digests;
    private @Nullable Records records;

    DigestingWriter(
            ShuffleWriter<K, V> writer,
            ShuffleWrite write,
            @Nullable Partitioner partitioner,
            RecordHasher hasher,
            @Nullable BatchRows batches,
            Consumer<Event> digests) {
        this.writer = writer;
        this.write = write;
        this.partitioner = partitioner;
        this.hasher = hasher;
        this.batches = batches;
        this.digests = digests;
        write.rows = new long[partitioner == null ? 1 : partitioner.numPartitions()];
        write.sums = new long[write.rows.length];
    }

    @Override
    public void write(scala.collection.Iterator<Product2<K, V>> source) throws IOException {
        records = new Records(source);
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

    private void report(Records seen) {
        try {
            write.unchecked = seen.unseen();
            write.batched = hasher.sawBytes;
            if (batches != null && partitioner != null) {
                batches.copyTo(write);
            }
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

    private final class Records extends TappedIterator<Product2<K, V>> {
        Records(scala.collection.Iterator<Product2<K, V>> source) {
            super(source);
        }

        @Override
        public boolean hasNext() {
            return noted(source.hasNext());
        }

        @Override
        public Product2<K, V> next() {
            return shown(source.next());
        }

        @Override
        protected @Nullable String see(Product2<K, V> record) {
            int partition = partitioner == null ? 0 : hasher.partition(record._1(), partitioner);
            if (partition < 0) {
                partitioner = null;
                partition = 0;
            }
            write.rows[partition]++;
            // A sum, since a repeated row would cancel itself out of an XOR.
            write.sums[partition] += hasher.hash(record._1(), record._2());
            if (batches != null) {
                batches.add(partition, record._1(), record._2());
            }
            return null;
        }
    }
}
