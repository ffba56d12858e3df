package io.embertap.listener.result;

import io.embertap.listener.plan.Plans;
import io.embertap.listener.plan.RowOrder;
import io.embertap.listener.support.Reflect;
import io.embertap.protocol.ResultGap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/** Follows which columns of a plan drift, from its leaves up. */
final class ColumnDrifts {
    private final Map<ExprId, Drift> byColumn = new HashMap<>();
    private final Map<Object, LogicalPlan> definitions = new HashMap<>();

    Drift of(NamedExpression column) {
        return byColumn.getOrDefault(column.exprId(), Drift.NONE);
    }

    /** The most that any of a plan's columns drifts. */
    Drift ofAny(LogicalPlan plan) {
        return Plans.output(plan).stream().map(this::of).reduce(Drift.NONE, Drift::or);
    }

    void note(NamedExpression column, Drift drift) {
        boolean shows = drift.gap != null || RowOrder.hasFloats(((Expression) column).dataType());
        byColumn.merge(column.exprId(), shows ? drift : Drift.NONE, Drift::or);
    }

    /** For an operator that chooses among the rows whose keys are equal. Only the keys are certain of the chosen. */
    void pickBy(List<Expression> keys, LogicalPlan rows) {
        Set<ExprId> certain = keys.stream()
                .filter(Attribute.class::isInstance)
                .map(key -> ((Attribute) key).exprId())
                .collect(Collectors.toSet());
        for (Attribute column : Plans.output(rows)) {
            note(column, certain.contains(column.exprId()) ? Drift.NONE : Drift.PICKED);
        }
    }

    /** Carries drifts over to an operator's output, once its children and its own expressions have been read. */
    void passThrough(LogicalPlan plan, Drift ofExpressions) {
        String kind = Plans.kind(plan);
        List<LogicalPlan> children = Plans.children(plan, LogicalPlan.class);
        if (kind.equals("Union")) {
            children.forEach(child -> byPosition(child, plan));
        } else if (kind.equals("CTERelationDef")) {
            definitions.put(Reflect.call(plan, "id"), plan);
        } else if (kind.equals("CTERelationRef")) {
            byPosition(definitions.get(Reflect.call(plan, "cteId")), plan);
        }
        // A column that no alias names, such as one of Expand's, may be made of any of the operator's expressions.
        for (Attribute column : Plans.output(plan)) {
            if (!byColumn.containsKey(column.exprId())) {
                note(column, ofExpressions);
            }
        }
    }

    private void byPosition(@Nullable LogicalPlan from, LogicalPlan to) {
        List<Attribute> targets = Plans.output(to);
        if (from == null || Plans.output(from).size() != targets.size()) {
            throw new NotComparable(ResultGap.UNSUPPORTED);
        }
        List<Attribute> sources = Plans.output(from);
        for (int column = 0; column < targets.size(); column++) {
            note(targets.get(column), of(sources.get(column)));
        }
    }
}
