package io.embertap.listener.shuffle;

import io.embertap.listener.support.TappedIterator;
import io.embertap.protocol.CheckGap;
import io.embertap.protocol.Event;
import io.embertap.protocol.ShuffleRead;
import java.util.function.Consumer;
import org.apache.spark.shuffle.ShuffleReader;
import org.jspecify.annotations.Nullable;
import scala.Product2;

/** Counts and hashes the records on their way out of Spark's own reader. */
final class DigestingReader<K, C> implements ShuffleReader<K, C> {
    private final ShuffleReader<K, C> reader;
    private final ShuffleRead read;
    private final @Nullable FetchedBlocks fetched;
    private final RecordHasher hasher;
    private final Consumer<Event> digests;
    private @Nullable Records records;

    DigestingReader(
            ShuffleReader<K, C> reader,
            ShuffleRead read,
            @Nullable FetchedBlocks fetched,
            RecordHasher hasher,
            Consumer<Event> digests) {
        this.reader = reader;
        this.read = read;
        this.fetched = fetched;
        this.hasher = hasher;
        this.digests = digests;
    }

    @Override
    public scala.collection.Iterator<Product2<K, C>> read() {
        records = new Records(reader.read());
        return records;
    }

    /** Runs as a task completion listener, where an exception would fail the task. */
    void report() {
        try {
            read.unchecked = records == null ? CheckGap.PARTIAL_READ : records.unseen();
            read.opaqueValues = hasher.sawOpaque;
            if (fetched != null && fetched.unseen() == null) {
                read.mapIdRanges = fetched.mapIdRanges();
            } else {
                read.totalsOnly = true;
            }
        } catch (Throwable fault) {
            read.unchecked = CheckGap.CHECK_FAILED;
        }
        digests.accept(read);
    }

    private final class Records extends TappedIterator<Product2<K, C>> {
        Records(scala.collection.Iterator<Product2<K, C>> source) {
            super(source);
        }

        @Override
        protected @Nullable String see(Product2<K, C> record) {
            read.rows++;
            read.sum += hasher.hash(record._1(), record._2());
            return null;
        }
    }
}
