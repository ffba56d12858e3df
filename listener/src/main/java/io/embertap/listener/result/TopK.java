package io.embertap.listener.result;

import io.embertap.listener.plan.Plans;
import io.embertap.listener.plan.RowOrder;
import io.embertap.listener.support.Reflect;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LocalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.types.AtomicType;
import org.jspecify.annotations.Nullable;

/** A query that ends in ORDER BY and LIMIT. */
final class TopK {
    /** Any other limit in the query is not comparable. */
    final LogicalPlan globalLimit;

    final long limit;

    /** The leading sort keys that the result shows. They stop at a floating-point one, whose ties are not exact. */
    final int[] sortColumns;

    private TopK(GlobalLimit root, Sort sort) {
        globalLimit = root;
        limit = ((Number) root.limitExpr().eval(null)).longValue();
        List<Expression> output = shown(((LocalLimit) root.child()).child());
        IntStream.Builder columns = IntStream.builder();
        for (SortOrder order : Reflect.list(sort, "order", SortOrder.class)) {
            int column = IntStream.range(0, output.size())
                    .filter(index -> output.get(index).semanticEquals(order.child()))
                    .findFirst()
                    .orElse(-1);
            if (column < 0 || !(order.dataType() instanceof AtomicType)) {
                break;
            }
            columns.add(column);
            if (RowOrder.hasFloats(order.dataType())) {
                break;
            }
        }
        sortColumns = columns.build().toArray();
    }

    /** What each column shows. {@code show} turns all into text, which is equal for equal keys unless they are floats. */
    private static List<Expression> shown(LogicalPlan plan) {
        List<Expression> columns =
                new ArrayList<>(plan instanceof Project ? Plans.expressions(plan) : Plans.output(plan));
        columns.replaceAll(column -> {
            if (!(column instanceof Alias
                    && Plans.kind(((Alias) column).child()).equals("ToPrettyString"))) {
                return column;
            }
            Expression value =
                    Plans.children(((Alias) column).child(), Expression.class).get(0);
            return RowOrder.hasFloats(value.dataType()) ? column : value;
        });
        return columns;
    }

    /** Returns null for any other query. */
    static @Nullable TopK of(LogicalPlan query) {
        LogicalPlan root = query instanceof WithCTE ? ((WithCTE) query).plan() : query;
        if (!(root instanceof GlobalLimit && ((GlobalLimit) root).child() instanceof LocalLimit)) {
            return null;
        }
        LogicalPlan below = ((LocalLimit) ((GlobalLimit) root).child()).child();
        while (below instanceof Project) {
            below = ((Project) below).child();
        }
        return below instanceof Sort && ((Sort) below).global() ? new TopK((GlobalLimit) root, (Sort) below) : null;
    }
}
