package io.embertap.listener.result;

import io.embertap.protocol.ResultDigest;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.spark.util.AccumulatorV2;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** Sums the digests of a result's partitions, each once however often it was computed. */
final class ResultAccumulator extends AccumulatorV2<Tuple2<Integer, ResultDigest>, Long> {
    private static final long serialVersionUID = 1;

    /** A task's own partitions. As bits, they would make each task's result grow with its partition's number. */
    private List<Integer> added = new ArrayList<>();

    /** In the driver, those of the finished tasks. */
    private BitSet merged = new BitSet();

    private ResultDigest sum = new ResultDigest();

    /** How a task digested its rows. An executor whose jar is of another release gives another number, or none. */
    private int method;

    /** Returns null unless every partition was seen. */
    synchronized @Nullable ResultDigest ofAll(int count) {
        if (merged.cardinality() != count) {
            return null;
        }
        ResultDigest whole = new ResultDigest();
        whole.add(sum);
        return whole;
    }

    @Override
    public synchronized void add(Tuple2<Integer, ResultDigest> partition) {
        if (!added.contains(partition._1())) {
            added.add(partition._1());
            sum.add(partition._2());
            method = QueryCheck.METHOD;
        }
    }

    @Override
    public synchronized void merge(AccumulatorV2<Tuple2<Integer, ResultDigest>, Long> other) {
        ResultAccumulator task = (ResultAccumulator) other;
        if (task.method == QueryCheck.METHOD && task.added.stream().noneMatch(merged::get)) {
            task.added.forEach(merged::set);
            sum.add(task.sum);
        }
    }

    @Override
    public synchronized boolean isZero() {
        return added.isEmpty() && merged.isEmpty();
    }

    @Override
    public synchronized AccumulatorV2<Tuple2<Integer, ResultDigest>, Long> copy() {
        ResultAccumulator copy = new ResultAccumulator();
        copy.added.addAll(added);
        copy.merged.or(merged);
        copy.sum.add(sum);
        copy.method = method;
        return copy;
    }

    @Override
    public synchronized void reset() {
        added = new ArrayList<>();
        merged = new BitSet();
        sum = new ResultDigest();
    }

    @Override
    public synchronized Long value() {
        return sum.rows;
    }

    /** The executor's heartbeat thread serialises it while the task runs. */
    private synchronized void writeObject(ObjectOutputStream out) throws IOException {
        out.defaultWriteObject();
    }
}
