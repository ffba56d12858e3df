package io.embertap.listener.shuffle;

import io.embertap.listener.plan.Plans;
import io.embertap.listener.support.Reflect;
import java.lang.reflect.Field;
import java.util.Set;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.api.python.PairwiseRDD;
import org.apache.spark.rdd.MapPartitionsRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/** Tells from a shuffle's dependency what made it, since an RDD's job has no plan to ask. */
final class ShuffleShapes {
    /** PySpark's methods that shuffle through its {@code groupByKey}. */
    private static final Set<String> GROUPING = Plans.kinds("groupByKey groupBy groupWith cogroup join leftOuterJoin"
            + " rightOuterJoin fullOuterJoin subtract subtractByKey intersection");

    /** The RDD's function wraps the exchange's, which holds the partitioning. */
    private static final int CLOSURE_DEPTH = 3;

    private ShuffleShapes() {}

    /** Whether the values are byte arrays, as PySpark's batches are. */
    static boolean hasBatches(ShuffleDependency<?, ?, ?> dependency) {
        return dependency.valueClassName().equals(byte[].class.getName());
    }

    /** Whether PySpark gathers each key's values into a list before it shuffles them. */
    static boolean groupsValues(ShuffleDependency<?, ?, ?> dependency) {
        RDD<?> rdd = dependency.rdd();
        return rdd instanceof PairwiseRDD
                && GROUPING.contains(rdd.getCreationSite().split(" ", 2)[0]);
    }

    /** For a SQL shuffle, whether it sorts its rows by their hashes and then deals them out in turn. */
    static boolean dealsSortedRows(ShuffleDependency<?, ?, ?> dependency) {
        RDD<?> rdd = dependency.rdd();
        return rdd instanceof MapPartitionsRDD
                && SQLConf.get().sortBeforeRepartition()
                && holdsRoundRobin(Reflect.field(MapPartitionsRDD.class, rdd, "f"), CLOSURE_DEPTH);
    }

    private static boolean holdsRoundRobin(@Nullable Object captured, int depth) {
        if (captured == null || depth == 0 || !isSparksLambda(captured.getClass())) {
            return captured instanceof RoundRobinPartitioning;
        }
        for (Field field : captured.getClass().getDeclaredFields()) {
            if (holdsRoundRobin(Reflect.field(captured.getClass(), captured, field.getName()), depth - 1)) {
                return true;
            }
        }
        return false;
    }

    private static boolean isSparksLambda(Class<?> type) {
        return type.isSynthetic() && type.getName().startsWith("org.apache.spark.");
    }
}
