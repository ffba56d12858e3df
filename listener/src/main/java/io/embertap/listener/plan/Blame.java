package io.embertap.listener.plan;

import io.embertap.protocol.ShuffleOrigin;
import io.embertap.protocol.Strings;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.Exchange;

/** Lists what, at or below an exchange, could make a map task write other rows when it runs again. */
final class Blame {
    private static final int MAX_NAMES = 8;
    private static final int MAX_NAME_LENGTH = 80;
    private static final int MAX_NODES = 20_000;
    private static final Set<String> STEADY_LEAVES =
            Plans.kinds("FileSourceScanExec BatchScanExec RangeExec LocalTableScanExec");
    private static final Set<String> SAME_ON_RETRY =
            Plans.kinds("InputFileName InputFileBlockStart InputFileBlockLength SparkPartitionID");
    private static final Pattern UNSTEADY_OPERATOR = Pattern.compile("Limit|Sample|TakeOrdered|Map[A-Z]|Script|Pandas");

    private final ShuffleOrigin origin = new ShuffleOrigin();
    private int nodesLeft = MAX_NODES;

    private Blame() {}

    static ShuffleOrigin of(SparkPlan exchange, int shuffleId) {
        Blame blame = new Blame();
        blame.origin.shuffleId = shuffleId;
        if (Plans.kind(exchange.outputPartitioning()).equals("RoundRobinPartitioning")) {
            note(blame.origin.suspects, "round-robin repartition");
        }
        blame.operator(exchange, true);
        if (blame.nodesLeft < 0) {
            note(blame.origin.suspects, "a plan too large to read");
        }
        return blame.origin;
    }

    private void operator(SparkPlan plan, boolean inMapStage) {
        if (--nodesLeft < 0) {
            return;
        }
        List<SparkPlan> inputs = Plans.inputs(plan);
        String kind = Plans.kind(plan);
        if (inputs.isEmpty()
                ? !STEADY_LEAVES.contains(kind)
                : UNSTEADY_OPERATOR.matcher(kind).find()) {
            note(origin.suspects, kind.replaceFirst("Exec$", ""));
        }
        Plans.expressions(plan).forEach(expression -> expression(expression, inMapStage));
        inputs.forEach(input -> operator(input, inMapStage && !(input instanceof Exchange)));
    }

    private void expression(Expression expression, boolean inMapStage) {
        if (--nodesLeft < 0) {
            return;
        }
        List<Expression> children = Plans.children(expression, Expression.class);
        if (SAME_ON_RETRY.contains(Plans.kind(expression))) {
            return;
        } else if (!expression.deterministic() && children.stream().allMatch(Expression::deterministic)) {
            note(origin.nondeterministic, name(expression));
        } else if (expression instanceof UserDefinedExpression) {
            note(origin.suspects, name(expression));
        } else if (expression instanceof WindowExpression && RowOrder.breaksTies((WindowExpression) expression)) {
            note(origin.suspects, name(((WindowExpression) expression).windowFunction()));
        } else if (expression instanceof AggregateExpression) {
            AggregateExpression aggregate = (AggregateExpression) expression;
            boolean partial = inMapStage && Plans.kind(aggregate.mode()).startsWith("Partial");
            // Even an exact median's partial result is a hash table, laid out in the order of its rows.
            if (RowOrder.on(aggregate) != RowOrder.Effect.NONE
                    || (partial && aggregate.aggregateFunction() instanceof TypedImperativeAggregate)) {
                note(partial ? origin.partialAggregates : origin.earlierAggregates, name(aggregate));
            }
        }
        children.forEach(child -> expression(child, inMapStage));
    }

    private static String name(Expression expression) {
        if (expression instanceof AggregateExpression) {
            return name(((AggregateExpression) expression).aggregateFunction());
        }
        return expression instanceof UserDefinedExpression
                ? "UDF " + ((UserDefinedExpression) expression).name()
                : expression.prettyName() + "()";
    }

    private static void note(List<String> names, String name) {
        String clipped = Strings.clip(name, MAX_NAME_LENGTH);
        if (names.size() < MAX_NAMES && !names.contains(clipped)) {
            names.add(clipped);
        }
    }
}
