package io.embertap.listener.shuffle;

import io.embertap.listener.support.TappedIterator;
import io.embertap.protocol.CheckGap;
import io.embertap.protocol.ShuffleRead;
import org.apache.spark.shuffle.ShuffleReader;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;
import scala.Product2;

/** Counts and hashes the records on their way out of Spark's own reader. */
final class DigestingReader<K, C> implements ShuffleReader<K, C> {
    private final ShuffleReader<K, C> reader;
    private final ShuffleRead read;
    private final @Nullable FetchedBlocks fetched;
    private final boolean sqlRows;

    /** The read counts as partial until its last record has gone by. */
    DigestingReader(ShuffleReader<K, C> reader, ShuffleRead read, @Nullable FetchedBlocks fetched, boolean sqlRows) {
        this.reader = reader;
        this.read = read;
        this.fetched = fetched;
        this.sqlRows = sqlRows;
        read.unchecked = CheckGap.PARTIAL_READ;
    }

    @Override
    public scala.collection.Iterator<Product2<K, C>> read() {
        return sqlRows ? new SqlRows(reader.read()) : new Records(reader.read());
    }

    private abstract class Tap extends TappedIterator<Product2<K, C>> {
        long rows;
        long sum;

        Tap(scala.collection.Iterator<Product2<K, C>> source) {
            super(source);
        }

        @Override
        protected void sawAll() {
            read.rows = rows;
            read.sum = sum;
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
    }

    private final class SqlRows extends Tap {
        SqlRows(scala.collection.Iterator<Product2<K, C>> source) {
            super(source);
        }

        @Override
        public boolean hasNext() {
            return noted(source.hasNext());
        }

        @Override
        public Product2<K, C> next() {
            Product2<K, C> record = source.next();
            if (watching()) {
                try {
                    sum += SqlRowHash.of((UnsafeRow) record._2());
                    rows++;
                } catch (Throwable fault) {
                    giveUp(CheckGap.CHECK_FAILED);
                }
            }
            return record;
        }
    }

    private final class Records extends Tap {
        private final RecordHasher hasher = new RecordHasher();

        Records(scala.collection.Iterator<Product2<K, C>> source) {
            super(source);
        }

        @Override
        public boolean hasNext() {
            return noted(source.hasNext());
        }

        @Override
        public Product2<K, C> next() {
            Product2<K, C> record = source.next();
            if (watching()) {
                try {
                    sum += hasher.hash(record._1(), record._2());
                    rows++;
                } catch (Throwable fault) {
                    giveUp(CheckGap.CHECK_FAILED);
                }
            }
            return record;
        }

        @Override
        protected void sawAll() {
            read.opaqueValues = hasher.sawOpaque;
            super.sawAll();
        }
    }
}
