package io.embertap.listener.shuffle;

import io.embertap.protocol.CheckGap;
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
    private final Partitioner partitioner;
    private final RecordHasher hasher;
    private final Consumer<Event> digests;
    private @Nullable Records records;

    DigestingWriter(
            ShuffleWriter<K, V> writer,
            ShuffleWrite write,
            Partitioner partitioner,
            RecordHasher hasher,
            Consumer<Event> digests) {
        this.writer = writer;
        this.write = write;
        this.partitioner = partitioner;
        this.hasher = hasher;
        this.digests = digests;
        write.rows = new long[partitioner.numPartitions()];
        write.sums = new long[partitioner.numPartitions()];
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
            write.unchecked = records.unseen();
            if (write.unchecked != null) {
                write.rows = new long[0];
                write.sums = new long[0];
            }
            digests.accept(write);
        }
        return status;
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
        @Nullable
        String see(Product2<K, V> record) {
            int partition = hasher.partition(record._1(), partitioner);
            if (partition < 0) {
                return CheckGap.UNSUPPORTED;
            }
            write.rows[partition]++;
            // A sum, since a repeated row would cancel itself out of an XOR.
            write.sums[partition] += hasher.hash(record._1(), record._2());
            return null;
        }
    }
}
