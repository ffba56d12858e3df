package io.embertap.listener.result;

import io.embertap.listener.support.TappedIterator;
import io.embertap.protocol.CheckGap;
import java.io.Serializable;
import org.apache.spark.sql.catalyst.InternalRow;
import scala.Tuple2;
import scala.collection.Iterator;
import scala.runtime.AbstractFunction2;

/** Digests one partition of a result, on an executor. A partition that is not seen whole is not reported. */
final class PartitionTap extends AbstractFunction2<Object, Iterator<InternalRow>, Iterator<InternalRow>>
        implements Serializable {
    private static final long serialVersionUID = 1;

    private final RowShape shape;
    private final ResultAccumulator digests;

    PartitionTap(RowShape shape, ResultAccumulator digests) {
        this.shape = shape;
        this.digests = digests;
    }

    @Override
    public Iterator<InternalRow> apply(Object partition, Iterator<InternalRow> rows) {
        try {
            RowDigester digester = new RowDigester(shape);
            return new TappedIterator<InternalRow>(rows) {
                @Override
                public boolean hasNext() {
                    return noted(source.hasNext());
                }

                @Override
                public InternalRow next() {
                    InternalRow row = source.next();
                    if (watching()) {
                        try {
                            digester.add(row);
                        } catch (Throwable fault) {
                            giveUp(CheckGap.CHECK_FAILED);
                        }
                    }
                    return row;
                }

                @Override
                protected void sawAll() {
                    digests.add(new Tuple2<>((Integer) partition, digester.finish()));
                }
            };
        } catch (Throwable fault) {
            return rows;
        }
    }
}
