package io.embertap.listener.result;

import io.embertap.listener.plan.Plans;
import io.embertap.listener.support.Reflect;
import io.embertap.protocol.ResultColumns;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.jspecify.annotations.Nullable;

/**
 * Tells which columns a digest has. Spark names a column after its expression, literals and all, and a pivot's after
 * its data. Such names stay in the driver.
 */
final class ColumnReport {
    private static final String WORD = "([A-Za-z_]\\w{0,63})";

    /** Such as {@code amount} or {@code sum(amount)}. */
    private static final Pattern PLAIN = Pattern.compile(WORD + "(?:\\(" + WORD + "\\))?");

    private final Set<String> values = new HashSet<>();

    private ColumnReport() {}

    static ResultColumns of(LogicalPlan query, List<Attribute> output, List<Drift> drifts) {
        ColumnReport report = new ColumnReport();
        report.addValues(query);
        ResultColumns columns = new ResultColumns();
        for (int at = 0; at < output.size(); at++) {
            String gap = drifts.get(at).gap;
            if ((gap == null ? ++columns.compared : ++columns.omitted) <= ResultColumns.MAX_LISTED) {
                ResultColumns.Column column = new ResultColumns.Column();
                column.position = at + 1;
                column.name = report.safe(output.get(at).name().replaceFirst("^toprettystring\\((.*)\\)$", "$1"));
                column.unchecked = gap;
                columns.listed.add(column);
            }
        }
        return columns;
    }

    private @Nullable String safe(String name) {
        Matcher plain = PLAIN.matcher(name);
        return plain.matches() && !isValue(name) && !isValue(plain.group(2)) ? name : null;
    }

    /** A pivot with several aggregates puts an underscore and the aggregate's name after the value. */
    private boolean isValue(@Nullable String word) {
        return word != null
                && (values.contains(word) || (word.contains("_") && isValue(word.substring(0, word.lastIndexOf('_')))));
    }

    private void addValues(LogicalPlan plan) {
        Plans.expressions(plan).forEach(this::addValues);
        Plans.children(plan, LogicalPlan.class).forEach(this::addValues);
    }

    private void addValues(Expression expression) {
        if (expression instanceof Literal) {
            values.add(String.valueOf(((Literal) expression).value()));
        } else if (expression instanceof SubqueryExpression) {
            addValues(((SubqueryExpression) expression).plan());
        } else if (Plans.kind(expression).equals("PivotFirst")) {
            Reflect.list(expression, "pivotColumnValues", Object.class)
                    .forEach(value -> values.add(String.valueOf(value)));
        }
        Plans.children(expression, Expression.class).forEach(this::addValues);
    }
}
