package io.embertap.listener.shuffle;

import io.embertap.listener.support.TappedIterator;
import io.embertap.protocol.CheckGap;
import io.embertap.protocol.ShuffleRead;
import org.apache.spark.shuffle.ShuffleReader;
import org.jspecify.annotations.Nullable;
import scala.Product2;

/** Counts and hashes the records on their way out of Spark's own reader. */
final class DigestingReader<K, C> implements ShuffleReader<K, C> {
    private final ShuffleReader<K, C> reader;
    private final ShuffleRead read;
    private final @Nullable FetchedBlocks fetched;
    private final RecordHasher hasher;

    /** The read counts as partial until its last record has gone by. */
    DigestingReader(
            ShuffleReader<K, C> reader, ShuffleRead read, @Nullable FetchedBlocks fetched, RecordHasher hasher) {
        this.reader = reader;
        this.read = read;
        this.fetched = fetched;
        this.hasher = hasher;
        read.unchecked = CheckGap.PARTIAL_READ;
    }

    @Override
    public scala.collection.Iterator<Product2<K, C>> read() {
        return new TappedIterator<Product2<K, C>>(reader.read()) {
            @Override
            public boolean hasNext() {
                return noted(source.hasNext());
            }

            @Override
            public Product2<K, C> next() {
                return shown(source.next());
            }

            @Override
            protected @Nullable String see(Product2<K, C> record) {
                read.rows++;
                read.sum += hasher.hash(record._1(), record._2());
                return null;
            }

            @Override
            protected void sawAll() {
                read.opaqueValues = hasher.sawOpaque;
                if (fetched != null && fetched.unseen() == null) {
                    read.mapIdRanges = fetched.mapIdRanges();
                } else {
                    read.totalsOnly = true;
                }
                read.unchecked = null;
            }

            @Override
            protected void gaveUp() {
                read.unchecked = CheckGap.CHECK_FAILED;
            }
        };
    }
}
