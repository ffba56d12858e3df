package io.embertap.listener.plan;

import io.embertap.listener.support.Getter;
import io.embertap.listener.support.Reflect;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.jspecify.annotations.Nullable;
import scala.util.Success;

/** The ways through a plan, under either Scala version. */
public final class Plans {
    private static final Getter CHILDREN = Getter.of(TreeNode.class, "children");
    private static final Getter EXPRESSIONS = Getter.of(QueryPlan.class, "expressions");
    private static final Getter OUTPUT = Getter.of(QueryPlan.class, "output");

    private Plans() {}

    public static <T> List<T> children(TreeNode<?> node, Class<T> type) {
        return CHILDREN.list(node, type, Integer.MAX_VALUE);
    }

    public static List<Expression> expressions(QueryPlan<?> plan) {
        return EXPRESSIONS.list(plan, Expression.class, Integer.MAX_VALUE);
    }

    public static List<Attribute> output(QueryPlan<?> plan) {
        return OUTPUT.list(plan, Attribute.class, Integer.MAX_VALUE);
    }

    /** A node's children, or the plan that it hides behind a leaf. */
    public static List<SparkPlan> inputs(SparkPlan plan) {
        if (plan instanceof AdaptiveSparkPlanExec) {
            return Collections.singletonList(((AdaptiveSparkPlanExec) plan).executedPlan());
        } else if (plan instanceof QueryStageExec) {
            return Collections.singletonList(((QueryStageExec) plan).plan());
        } else if (plan instanceof ReusedExchangeExec) {
            return Collections.singletonList(((ReusedExchangeExec) plan).child());
        }
        return children(plan, SparkPlan.class);
    }

    /**
     * Returns null for a query that is still being planned. Sources run jobs of their own meanwhile, and asking Spark for
     * the plan from inside one would wait for the planning, or start it again.
     */
    public static @Nullable SparkPlan executed(@Nullable QueryExecution query) {
        if (query == null) {
            return null;
        }
        Object lazy = Reflect.field(QueryExecution.class, query, "lazyExecutedPlan");
        if (lazy == null) {
            return (SparkPlan) Reflect.field(QueryExecution.class, query, "executedPlan");
        }
        Object outcome = Reflect.field(lazy.getClass(), lazy, "tryT");
        return outcome instanceof Success ? (SparkPlan) ((Success<?>) outcome).get() : null;
    }

    public static String kind(Object node) {
        String name = node.getClass().getName();
        return name.substring(name.lastIndexOf('.') + 1);
    }

    /** Extensions put classes under Spark's other packages, to reach what is private there. */
    public static boolean isSparks(Class<?> type) {
        return type.getName().startsWith("org.apache.spark.sql.catalyst.")
                || type.getName().startsWith("org.apache.spark.sql.execution.")
                || type.getName().startsWith("org.apache.spark.sql.types.")
                || type.getName().startsWith("org.apache.spark.unsafe.");
    }

    public static Set<String> kinds(String spaced) {
        return Collections.unmodifiableSet(new HashSet<>(Arrays.asList(spaced.split(" ", -1))));
    }
}
