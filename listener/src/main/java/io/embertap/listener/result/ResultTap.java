package io.embertap.listener.result;

import io.embertap.listener.support.Getter;
import java.util.Objects;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Nil$;
import scala.collection.immutable.Seq;

/**
 * A plan node that gives exactly what its child gives. Only when it runs does it ask whether it is the root of a
 * comparable query, and if so it digests the rows on their way.
 *
 * <p>Methods that return an immutable {@code Seq} override Spark's under both Scala versions: under 2.13 as they are,
 * and under 2.12 through the bridges that javac adds.
 */
public final class ResultTap extends SparkPlan {
    private static final long serialVersionUID = 1;
    private static final Getter OUTPUT = Getter.of(SparkPlan.class, "output");
    private static final Getter ORDERING = Getter.of(SparkPlan.class, "outputOrdering");

    private final SparkPlan child;

    public ResultTap(SparkPlan child) {
        this.child = child;
    }

    @Override
    public InternalRow[] executeCollect() {
        QueryCheck check = QueryCheck.ofRoot(this);
        InternalRow[] rows = child.executeCollect();
        if (check != null) {
            check.digest(rows);
        }
        return rows;
    }

    @Override
    public RDD<InternalRow> doExecute() {
        RDD<InternalRow> rows = child.execute();
        QueryCheck check = QueryCheck.ofRoot(this);
        return check == null ? rows : check.tap(rows, child);
    }

    @Override
    public InternalRow[] executeTake(int count) {
        return child.executeTake(count);
    }

    @Override
    public InternalRow[] executeTail(int count) {
        return child.executeTail(count);
    }

    @Override
    public scala.collection.Iterator<InternalRow> executeToIterator() {
        return child.executeToIterator();
    }

    @Override
    public Seq<Attribute> output() {
        return immutable(OUTPUT.get(child));
    }

    @Override
    public Seq<SortOrder> outputOrdering() {
        return immutable(ORDERING.get(child));
    }

    @Override
    public Partitioning outputPartitioning() {
        return child.outputPartitioning();
    }

    @Override
    public Seq<SparkPlan> children() {
        return immutable(Nil$.MODULE$.$colon$colon(child));
    }

    @Override
    public SparkPlan withNewChildrenInternal(scala.collection.IndexedSeq<SparkPlan> children) {
        return new ResultTap(children.iterator().next());
    }

    /** The same method, as Scala 2.13 declares it. */
    public TreeNode<SparkPlan> withNewChildrenInternal(scala.collection.immutable.IndexedSeq<SparkPlan> children) {
        return withNewChildrenInternal((scala.collection.IndexedSeq<SparkPlan>) children);
    }

    /** A tapped subquery must still be found equal to its untapped twin, or Spark would run both. */
    @Override
    public SparkPlan doCanonicalize() {
        return child.canonicalized();
    }

    @Override
    public String nodeName() {
        return "EmbertapResultTap";
    }

    @Override
    public int productArity() {
        return 1;
    }

    @Override
    public Object productElement(int index) {
        return child;
    }

    @Override
    public boolean canEqual(Object other) {
        return other instanceof ResultTap;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ResultTap && child.equals(((ResultTap) other).child);
    }

    @Override
    public int hashCode() {
        return child.hashCode();
    }

    /** Subqueries travel to executors with their plans, and an executor may lack our jar. */
    private Object writeReplace() {
        return child;
    }

    @SuppressWarnings("unchecked")
    private static <T> Seq<T> immutable(@Nullable Object sequence) {
        return sequence instanceof Seq
                ? (Seq<T>) sequence
                : ((scala.collection.Iterable<T>) Objects.requireNonNull(sequence))
                        .iterator()
                        .toList();
    }
}
