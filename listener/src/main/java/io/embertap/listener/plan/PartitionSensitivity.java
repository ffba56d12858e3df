package io.embertap.listener.plan;

import io.embertap.listener.support.Reflect;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.QueryExecution;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Product;
import scala.Tuple2;
import scala.collection.Iterator;

/**
 * Finds the queries whose result changes with the way that their rows are partitioned. It reads the analysed plan: a plan's
 * text leaves out all but 25 columns, and the physical plan hides what is cached or runs in a native engine.
 */
public final class PartitionSensitivity {
    private static final int MAX_NODES = 200_000;

    /** Spark seeds each generator of random values with the partition's number. */
    private static final Set<String> SENSITIVE = Plans.kinds("Sample Rand Randn RandStr Uniform Uuid Shuffle"
            + " MonotonicallyIncreasingID SparkPartitionID InputFileBlockStart InputFileBlockLength");

    private PartitionSensitivity() {}

    /** A plan that is too large or too strange to read counts as sensitive. */
    public static boolean of(@Nullable QueryExecution query) {
        try {
            // Asking for the analysed plan of a query that was never planned could analyse it again.
            return query != null && Plans.executed(query) != null && search(query.analyzed());
        } catch (RuntimeException | LinkageError unreadable) {
            return true;
        }
    }

    private static boolean search(LogicalPlan plan) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Object> open = new ArrayDeque<>();
        open.push(plan);
        while (!open.isEmpty()) {
            Object node = open.pop();
            if (seen.size() > MAX_NODES || isSensitive(node)) {
                return true;
            }
            for (Iterator<?> parts = partsOf(node); parts.hasNext(); ) {
                Object part = parts.next();
                if (mayHoldPlan(part) && seen.add(part)) {
                    open.push(part);
                }
            }
        }
        return false;
    }

    private static boolean isSensitive(Object node) {
        if (node instanceof AggregateExpression) {
            return RowOrder.on((AggregateExpression) node) == RowOrder.Effect.VALUE;
        }
        String kind = Plans.kind(node);
        if (kind.equals("Deduplicate")) {
            // Of rows with equal keys it keeps the first that it meets.
            return !new HashSet<>(Reflect.list(node, "keys", Attribute.class))
                    .containsAll(Plans.output((LogicalPlan) node));
        }
        return SENSITIVE.contains(kind);
    }

    /** Goes by a node's fields, since neither a subquery nor the query of a command is among its children. */
    private static Iterator<?> partsOf(Object node) {
        return node instanceof scala.collection.Iterable
                ? ((scala.collection.Iterable<?>) node).iterator()
                : ((Product) node).productIterator();
    }

    private static boolean mayHoldPlan(@Nullable Object part) {
        if (part instanceof TreeNode) {
            // A local relation holds its rows.
            return !(part instanceof Attribute) && !Plans.kind(part).equals("LocalRelation");
        }
        return part instanceof scala.collection.Seq || part instanceof Option || part instanceof Tuple2;
    }
}
