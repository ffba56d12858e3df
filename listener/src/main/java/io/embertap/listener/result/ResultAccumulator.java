package io.embertap.listener.result;

import io.embertap.protocol.ResultDigest;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.util.BitSet;
import org.apache.spark.util.AccumulatorV2;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Sums the digests of a result's partitions, each once however often it was computed. */
final class ResultAccumulator extends AccumulatorV2<Tuple2<Integer, ResultDigest>, Long> {
    private static final long serialVersionUID = 1;

    private BitSet partitions = new BitSet();
    private ResultDigest sum = new ResultDigest();

    /** Returns null unless every partition was seen. */
    synchronized @Nullable ResultDigest ofAll(int count) {
        if (partitions.cardinality() != count) {
            return null;
        }
        ResultDigest whole = new ResultDigest();
        whole.add(sum);
        return whole;
    }

    @Override
    public void add(Tuple2<Integer, ResultDigest> partition) {
        BitSet one = new BitSet();
        one.set(partition._1());
        absorb(one, partition._2());
    }

    @Override
    public void merge(AccumulatorV2<Tuple2<Integer, ResultDigest>, Long> other) {
        absorb(((ResultAccumulator) other).partitions, ((ResultAccumulator) other).sum);
    }

    @Override
    public synchronized boolean isZero() {
        return partitions.isEmpty();
    }

    @Override
    public synchronized AccumulatorV2<Tuple2<Integer, ResultDigest>, Long> copy() {
        ResultAccumulator copy = new ResultAccumulator();
        copy.absorb(partitions, sum);
        return copy;
    }

    @Override
    public synchronized void reset() {
        partitions = new BitSet();
        sum = new ResultDigest();
    }

    @Override
    public synchronized Long value() {
        return sum.rows;
    }

    private synchronized void absorb(BitSet more, ResultDigest digest) {
        if (!partitions.intersects(more)) {
            partitions.or(more);
            sum.add(digest);
        }
    }

    /** The executor's heartbeat thread serialises it while the task runs. */
    private synchronized void writeObject(ObjectOutputStream out) throws IOException {
        out.defaultWriteObject();
    }
}
