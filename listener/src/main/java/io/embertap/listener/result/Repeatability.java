package io.embertap.listener.result;

import io.embertap.listener.plan.Plans;
import io.embertap.listener.plan.RowOrder;
import io.embertap.listener.support.Reflect;
import io.embertap.protocol.ResultGap;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a query whose result may rightly differ over the same input. An operator that is not known here is refused.
 *
 * <p>A sum of doubles <em>drifts</em> in its last digits. The tolerance covers that only while the value stays a double:
 * once it is rounded, compared or grouped by, the last digit can change anything.
 */
final class Repeatability {
    private static final Set<String> OPERATORS =
            Plans.kinds("Project Filter Aggregate Join LateralJoin Union Sort Window"
                    + " Expand Generate WithCTE CTERelationDef CTERelationRef SubqueryAlias View ResolvedHint Repartition"
                    + " RepartitionByExpression RebalancePartitions Range OneRowRelation LocalRelation LogicalRelation"
                    + " DataSourceV2Relation");
    private static final Set<String> ROW_COMPARISONS = Plans.kinds("Distinct Deduplicate Intersect Except");
    private static final Set<String> ROW_PICKERS = Plans.kinds("GlobalLimit LocalLimit Offset Tail");
    private static final Set<String> SCALAR_UDFS = Plans.kinds("ScalaUDF PythonUDF");
    private static final Set<String> SMOOTH =
            Plans.kinds("Alias Add Subtract Multiply Divide UnaryMinus Abs Sqrt Coalesce"
                    + " If CaseWhen Greatest Least CreateNamedStruct CreateArray GetStructField SortOrder WindowExpression"
                    + " AggregateExpression Sum Average Min Max");
    private static final Set<String> RATIOS = Plans.kinds("Corr Skewness Kurtosis");
    /** Spark leaves these to the processor, and so to its kind. */
    private static final Set<String> PLATFORM_MATH =
            Plans.kinds("Sin Cos Tan Asin Acos Atan Atan2 Sinh Cosh Tanh Cot Sec Csc Cbrt Hypot");

    private static final Set<String> PARSERS = Plans.kinds("Cast ParseToTimestamp JsonToStructs CsvToStructs");
    private static final Pattern CLOCK = Pattern.compile("Now|LocalTimestamp|SparkVersion|Current(?!Row).*");
    private static final Pattern CLOCK_WORD = Pattern.compile("(?i)\\s*(now|today|tomorrow|yesterday)\\b.*");
    private static final Pattern USER_OPERATOR = Pattern.compile("Object|^Map[A-Z]|Typed|Pandas|Arrow|Script|CoGroup");
    private static final Pattern EXTERNAL_SOURCE = Pattern.compile("RDD|Relation");

    boolean userCode;

    /** Whether a last digit can decide between a number and null or NaN, as in a division by a sum. */
    boolean singular;

    /** Whether it parses times, since Spark puts one without a date on the day of the run. */
    boolean parsesTimes;

    /** Whether it sums floating-point values, which may cancel. A plain average of whole numbers does not. */
    boolean addsFloats;

    private final @Nullable TopK top;
    private final boolean udfsVersioned;
    private final Budget budget;
    private final ColumnDrifts columns = new ColumnDrifts();

    private Repeatability(@Nullable TopK top, boolean udfsVersioned, Budget budget) {
        this.top = top;
        this.udfsVersioned = udfsVersioned;
        this.budget = budget;
    }

    static Repeatability of(LogicalPlan query, @Nullable TopK top, boolean udfsVersioned, Budget budget) {
        Repeatability found = new Repeatability(top, udfsVersioned, budget);
        found.operator(query);
        return found;
    }

    /** By column of a plan that has been read, whether its floating-point values must repeat to the bit. */
    boolean[] exactColumns(LogicalPlan plan) {
        List<Attribute> output = Plans.output(plan);
        boolean[] exact = new boolean[output.size()];
        for (int column = 0; column < exact.length; column++) {
            exact[column] = columns.of(output.get(column)) == Drift.NONE;
        }
        return exact;
    }

    @SuppressWarnings("ReferenceEquality")
    private void operator(LogicalPlan plan) {
        budget.spend(1);
        if (top != null && plan == top.globalLimit) {
            operator(onlyChild(onlyChild(plan)));
            return;
        }
        String kind = Plans.kind(plan);
        if (!OPERATORS.contains(kind) && !ROW_COMPARISONS.contains(kind)) {
            throw new NotComparable(whyNot(kind));
        }
        Plans.children(plan, LogicalPlan.class).forEach(this::operator);
        Drift made = Plans.expressions(plan).stream().map(this::expression).reduce(Drift.NONE, Drift::or);
        columns.passThrough(plan, made);
        refuseUnsteadyGroups(plan);
    }

    private static String whyNot(String kind) {
        if (ROW_PICKERS.contains(kind)) {
            return ResultGap.ORDER_DEPENDENT;
        } else if (kind.equals("Sample")) {
            return ResultGap.RANDOM;
        } else if (USER_OPERATOR.matcher(kind).find()) {
            return ResultGap.USER_CODE;
        }
        return EXTERNAL_SOURCE.matcher(kind).find() ? ResultGap.UNKNOWN_INPUT : ResultGap.UNSUPPORTED;
    }

    private void refuseUnsteadyGroups(LogicalPlan plan) {
        if (Plans.kind(plan).equals("Deduplicate")) {
            NotComparable.when(
                    !Reflect.list(plan, "keys", Attribute.class).containsAll(Plans.output(plan)),
                    ResultGap.ORDER_DEPENDENT);
        }
        if (ROW_COMPARISONS.contains(Plans.kind(plan))) {
            for (LogicalPlan child : Plans.children(plan, LogicalPlan.class)) {
                NotComparable.when(columns.ofAny(child) == Drift.ORDER, ResultGap.ROUNDING);
            }
        } else if (plan instanceof Aggregate) {
            for (Expression key : Reflect.list(plan, "groupingExpressions", Expression.class)) {
                NotComparable.when(expression(key) == Drift.ORDER, ResultGap.ROUNDING);
            }
        }
    }

    private Drift expression(Expression expression) {
        budget.spend(1);
        String kind = Plans.kind(expression);
        if (kind.equals("OuterReference")) {
            return columns.of((NamedExpression) expression);
        } else if (expression instanceof Attribute) {
            // A file's metadata column tells how the file was split.
            NotComparable.when(((Attribute) expression).name().equals("_metadata"), ResultGap.UNSUPPORTED);
            return columns.of((Attribute) expression);
        }
        Drift drift = Drift.NONE;
        Drift last = Drift.NONE;
        for (Expression child : Plans.children(expression, Expression.class)) {
            last = expression(child);
            drift = drift.or(last);
        }
        addsFloats |= drift == Drift.ORDER && (kind.equals("Add") || kind.equals("Subtract"));
        singular |= (last == Drift.ORDER && (kind.equals("Divide") || kind.equals("Sqrt"))) || RATIOS.contains(kind);
        parsesTimes |= parsesTimes(expression, kind);
        NotComparable.when(drift == Drift.ORDER && !isSmooth(expression), ResultGap.ROUNDING);
        if (expression instanceof SubqueryExpression) {
            LogicalPlan subquery = ((SubqueryExpression) expression).plan();
            operator(subquery);
            return kind.equals("Exists") ? Drift.NONE : columns.ofAny(subquery);
        }
        refuseUnsteady(expression, kind);
        if (expression instanceof AggregateExpression) {
            drift = drift.or(driftOf((AggregateExpression) expression));
        } else if (expression instanceof Alias) {
            columns.note((Alias) expression, drift);
        }
        return PLATFORM_MATH.contains(kind) || SCALAR_UDFS.contains(kind) ? drift.or(Drift.RARE) : drift;
    }

    private void refuseUnsteady(Expression expression, String kind) {
        NotComparable.when(CLOCK.matcher(kind).matches() || isClockWord(expression), ResultGap.TIME_DEPENDENT);
        // Encryption draws a random vector, and is marked deterministic all the same.
        NotComparable.when(!expression.deterministic() || kind.equals("AesEncrypt"), ResultGap.RANDOM);
        NotComparable.when(
                expression instanceof WindowExpression && RowOrder.breaksTies((WindowExpression) expression),
                ResultGap.ORDER_DEPENDENT);
        if (expression instanceof UserDefinedExpression || !Plans.isSparks(expression.getClass())) {
            NotComparable.when(!udfsVersioned || !SCALAR_UDFS.contains(kind), ResultGap.USER_CODE);
            userCode = true;
        }
    }

    private Drift driftOf(AggregateExpression aggregate) {
        RowOrder.Effect effect = RowOrder.on(aggregate);
        NotComparable.when(effect == RowOrder.Effect.VALUE, ResultGap.ORDER_DEPENDENT);
        if (effect == RowOrder.Effect.NONE) {
            return Drift.NONE;
        }
        Expression input =
                Plans.children(aggregate.aggregateFunction(), Expression.class).get(0);
        boolean wholeNumbers =
                Plans.kind(aggregate.aggregateFunction()).equals("Average") && !RowOrder.hasFloats(input.dataType());
        addsFloats |= !wholeNumbers;
        // A double holds most sums of smaller whole numbers exactly.
        return !wholeNumbers || input.dataType() instanceof LongType ? Drift.ORDER : Drift.RARE;
    }

    private static boolean isSmooth(Expression expression) {
        if (expression instanceof AggregateExpression) {
            return !((AggregateExpression) expression).isDistinct();
        }
        return expression instanceof Cast
                ? expression.dataType() instanceof DoubleType
                : SMOOTH.contains(Plans.kind(expression));
    }

    private static boolean parsesTimes(Expression expression, String kind) {
        if (!PARSERS.contains(kind) || !expression.dataType().catalogString().contains("timestamp")) {
            return false;
        }
        Expression input = Plans.children(expression, Expression.class).get(0);
        boolean dated = input instanceof Literal
                && String.valueOf(((Literal) input).value()).matches("\\d{4}-.*");
        return input.dataType() instanceof StringType && !dated;
    }

    /** Spark reads these words as dates and times. */
    private static boolean isClockWord(Expression expression) {
        Object value = expression instanceof Literal ? ((Literal) expression).value() : null;
        return value instanceof UTF8String
                && CLOCK_WORD.matcher(value.toString()).matches();
    }

    private static LogicalPlan onlyChild(LogicalPlan plan) {
        return Plans.children(plan, LogicalPlan.class).get(0);
    }
}
