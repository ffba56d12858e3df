package io.embertap.listener.result;

import io.embertap.listener.plan.Plans;
import io.embertap.listener.support.Key;
import io.embertap.listener.support.Reflect;
import io.embertap.protocol.ResultGap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionWithRandomSeed;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.ObjectType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Product;

/**
 * Adds an analysed query to a key, in a form that is the same in every JVM. Spark's own hashes are not, and its plan
 * text leaves out paths and the ends of long lists. A part of an unknown kind makes the query not comparable.
 */
final class PlanKey {
    /** These change how a query runs or what its parts are called, and not its rows. */
    private static final Set<String> SEE_THROUGH =
            Plans.kinds("SubqueryAlias View ResolvedHint Repartition RepartitionByExpression RebalancePartitions");

    private final Key key;
    private final Inputs inputs;
    private final boolean udfsVersioned;
    private final Budget budget;

    /** Ids come from counters in the JVM, so each is replaced by the order of its first use. */
    private final Map<Object, Integer> ids = new HashMap<>();

    PlanKey(Key key, Inputs inputs, boolean udfsVersioned, Budget budget) {
        this.udfsVersioned = udfsVersioned;
        this.key = key;
        this.inputs = inputs;
        this.budget = budget;
    }

    void add(@Nullable Object part) {
        budget.spend(1);
        if (part instanceof LogicalPlan) {
            operator((LogicalPlan) part);
        } else if (part instanceof Expression) {
            expression((Expression) part);
        } else if (part instanceof ExprId || (part != null && Plans.kind(part).equals("CommonExpressionId"))) {
            id(part);
        } else if (part instanceof DataType) {
            type((DataType) part);
        } else if (part instanceof scala.collection.Iterable) {
            all(((scala.collection.Iterable<?>) part).iterator());
        } else if (part instanceof Class) {
            NotComparable.when(
                    !Plans.isSparks((Class<?>) part) && ((Class<?>) part).getClassLoader() != null,
                    ResultGap.USER_CODE);
            key.add(((Class<?>) part).getName());
        } else if (part instanceof Product) {
            product((Product) part);
        } else if (part == null
                || part instanceof String
                || part instanceof Character
                || part instanceof Number
                || part instanceof Boolean
                || part instanceof Enum
                || part instanceof scala.Enumeration.Value
                || part instanceof UTF8String) {
            key.add(String.valueOf(part));
        } else {
            throw new NotComparable(ResultGap.UNSUPPORTED);
        }
    }

    private void operator(LogicalPlan plan) {
        String kind = Plans.kind(plan);
        if (SEE_THROUGH.contains(kind)) {
            add(Plans.children(plan, LogicalPlan.class).get(0));
        } else if (kind.equals("CTERelationDef")) {
            id(Reflect.call(plan, "id"));
            add(Reflect.call(plan, "child"));
        } else if (Plans.children(plan, LogicalPlan.class).isEmpty()) {
            leaf(plan, kind);
        } else {
            product(plan);
        }
    }

    private void leaf(LogicalPlan plan, String kind) {
        key.add(kind);
        List<Attribute> columns = Plans.output(plan);
        columns.forEach(this::add);
        if (kind.equals("CTERelationRef")) {
            id(Reflect.call(plan, "cteId"));
        } else if (kind.equals("Range")) {
            key.add(Reflect.call(plan, "start")).add(Reflect.call(plan, "end")).add(Reflect.call(plan, "step"));
        } else if (kind.equals("LocalRelation")) {
            for (InternalRow row : Reflect.list(plan, "data", InternalRow.class)) {
                for (int column = 0; column < columns.size(); column++) {
                    DataType type = columns.get(column).dataType();
                    add(new Literal(row.isNullAt(column) ? null : row.get(column, type), type));
                }
            }
        } else if (!kind.equals("OneRowRelation")) {
            columns.forEach(column -> key.add(column.name()));
            inputs.addSource(plan, key);
        }
    }

    private void expression(Expression expression) {
        if (expression instanceof Alias) {
            add(((Alias) expression).child());
            id(((Alias) expression).exprId());
        } else if (expression instanceof Attribute || Plans.kind(expression).equals("NamedLambdaVariable")) {
            id(((NamedExpression) expression).exprId());
            type(expression.dataType());
        } else if (expression instanceof Literal) {
            type(expression.dataType());
            String text = expression.sql();
            budget.spend(text.length() / 100);
            key.add(text);
        } else if (expression instanceof ExpressionWithRandomSeed) {
            // Each run draws another seed, and the column is left out anyway.
            key.add(expression.getClass().getName());
        } else if (expression instanceof UserDefinedExpression) {
            key.add("udf");
            if (udfsVersioned) {
                UdfCode.add(expression, key);
            }
            type(expression.dataType());
            Plans.children(expression, Expression.class).forEach(this::add);
            key.add(")");
        } else {
            product(expression);
        }
    }

    private void type(DataType type) {
        NotComparable.when(type instanceof ObjectType, ResultGap.USER_CODE);
        String text = type.catalogString();
        // Under a collation, any one of the strings that count as equal can stand for them all.
        NotComparable.when(text.contains(" collate "), ResultGap.ORDER_DEPENDENT);
        budget.spend(text.length() / 100);
        key.add(text);
    }

    private void product(Product product) {
        key.add(product.getClass().getName());
        all(product.productIterator());
    }

    private void all(scala.collection.Iterator<?> parts) {
        key.add("(");
        while (parts.hasNext()) {
            add(parts.next());
        }
        key.add(")");
    }

    private void id(Object id) {
        key.add("#" + ids.computeIfAbsent(id, absent -> ids.size()));
    }
}
