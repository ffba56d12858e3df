package io.embertap.listener.result;

import io.embertap.listener.plan.Plans;
import io.embertap.listener.plan.RowOrder;
import io.embertap.listener.support.Reflect;
import io.embertap.protocol.ResultGap;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionWithRandomSeed;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SubqueryExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Finds the columns of a query that must repeat over the same input. A value that may rightly differ spoils its own
 * column, and those that are computed from it. Once it decides which rows there are, or their order, the query is
 * refused. So is an operator that is not known here.
 *
 * <p>A sum of doubles <em>drifts</em> in its last digits. The tolerance covers that only while the value stays a double:
 * once it is rounded, compared or grouped by, the last digit can change anything.
 */
final class Repeatability {
    private static final Set<String> OPERATORS =
            Plans.kinds("Project Filter Aggregate Join LateralJoin Union Sort Window"
                    + " Expand Generate WithCTE CTERelationDef CTERelationRef SubqueryAlias View ResolvedHint Repartition"
                    + " RepartitionByExpression RebalancePartitions Range OneRowRelation LocalRelation LogicalRelation"
                    + " DataSourceV2Relation Deduplicate MergeRows");
    private static final Set<String> ROW_COMPARISONS = Plans.kinds("Distinct Intersect Except");
    private static final Set<String> ROW_PICKERS = Plans.kinds("GlobalLimit LocalLimit Offset Tail");
    private static final Set<String> MERGE_CLAUSES =
            Plans.kinds("matchedInstructions notMatchedInstructions notMatchedBySourceInstructions");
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

    /**
     * Rows that tie can swap their row numbers. So either the other columns are certain and the number is not, or the
     * number and the window's keys are and the other columns are not. This says that the second view is taken.
     */
    private final boolean trustsRowNumbers;

    private int rowNumbers;

    private Repeatability(@Nullable TopK top, boolean udfsVersioned, Budget budget, boolean trustsRowNumbers) {
        this.top = top;
        this.udfsVersioned = udfsVersioned;
        this.budget = budget;
        this.trustsRowNumbers = trustsRowNumbers;
    }

    static Repeatability of(LogicalPlan query, @Nullable TopK top, boolean udfsVersioned, Budget budget) {
        Repeatability first = new Repeatability(top, udfsVersioned, budget, false);
        try {
            return first.read(query);
        } catch (NotComparable refusal) {
            if (first.rowNumbers == 0) {
                throw refusal;
            }
            return new Repeatability(top, udfsVersioned, budget, true).read(query);
        }
    }

    /** For columns of the query that has been read. */
    List<Drift> drifts(List<Attribute> output) {
        return output.stream().map(columns::of).collect(Collectors.toList());
    }

    private Repeatability read(LogicalPlan query) {
        operator(query);
        if (drifts(Plans.output(query)).stream().allMatch(drift -> drift.gap != null)) {
            columns.ofAny(query).mustRepeat();
        }
        return this;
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
        columns.passThrough(plan, ownExpressions(plan, kind));
    }

    private Drift ownExpressions(LogicalPlan plan, String kind) {
        if (ROW_COMPARISONS.contains(kind)) {
            Plans.children(plan, LogicalPlan.class)
                    .forEach(child -> columns.ofAny(child).mustMatch());
        }
        switch (kind) {
            case "Project":
            case "CTERelationRef":
            case "RepartitionByExpression":
            case "RebalancePartitions":
                return ofAll(Plans.expressions(plan));
            case "Aggregate":
                ofAll(Reflect.list(plan, "groupingExpressions", Expression.class))
                        .mustMatch();
                return ofAll(Reflect.list(plan, "aggregateExpressions", Expression.class));
            case "Deduplicate":
                List<Expression> keys = Reflect.list(plan, "keys", Expression.class);
                ofAll(keys).mustMatch();
                columns.pickBy(keys, plan);
                return Drift.NONE;
            case "Window":
                return window(plan);
            case "MergeRows":
                return merge(plan);
            default:
                return ofAll(Plans.expressions(plan)).mustRepeat();
        }
    }

    private Drift window(LogicalPlan window) {
        List<Expression> keys = Reflect.list(window, "partitionSpec", Expression.class);
        Reflect.list(window, "orderSpec", SortOrder.class).forEach(order -> keys.add(order.child()));
        ofAll(keys).mustRepeat();
        int earlier = rowNumbers;
        Drift made = ofAll(Reflect.list(window, "windowExpressions", Expression.class));
        if (trustsRowNumbers && rowNumbers > earlier) {
            columns.pickBy(keys, onlyChild(window));
        }
        return made;
    }

    /** Each clause of a MERGE has a condition, and gives up to two rows, with a value for each of the plan's columns. */
    private Drift merge(LogicalPlan merge) {
        List<Attribute> output = Plans.output(merge);
        for (String clauses : MERGE_CLAUSES) {
            for (Expression clause : Reflect.list(merge, clauses, Expression.class)) {
                List<Expression> parts = Plans.children(clause, Expression.class);
                NotComparable.when((parts.size() - 1) % output.size() != 0, ResultGap.UNSUPPORTED);
                expression(parts.get(0)).mustRepeat();
                for (int value = 1; value < parts.size(); value++) {
                    columns.note(output.get((value - 1) % output.size()), expression(parts.get(value)));
                }
            }
        }
        return Drift.NONE;
    }

    private Drift ofAll(List<Expression> expressions) {
        return expressions.stream().map(this::expression).reduce(Drift.NONE, Drift::or);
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
        if (drift == Drift.ORDER && !isSmooth(expression)) {
            drift = Drift.TIPPED;
        }
        if (expression instanceof SubqueryExpression) {
            LogicalPlan subquery = ((SubqueryExpression) expression).plan();
            operator(subquery);
            return drift.or(kind.equals("Exists") ? Drift.NONE : columns.ofAny(subquery));
        }
        drift = drift.or(ownDrift(expression, kind));
        if (expression instanceof Alias) {
            columns.note((Alias) expression, drift);
        }
        return drift;
    }

    /** What an expression adds to the drift of its arguments. */
    private Drift ownDrift(Expression expression, String kind) {
        if (expression instanceof UserDefinedExpression || !Plans.isSparks(expression.getClass())) {
            NotComparable.when(!SCALAR_UDFS.contains(kind), ResultGap.USER_CODE);
            userCode |= udfsVersioned;
            return !expression.deterministic() ? Drift.RANDOM : udfsVersioned ? Drift.RARE : Drift.USER_CODE;
        } else if (CLOCK.matcher(kind).matches() || isClockWord(expression)) {
            return Drift.CLOCK;
        } else if (!expression.deterministic()
                || expression instanceof ExpressionWithRandomSeed
                // Encryption draws a random vector, and is marked deterministic all the same.
                || kind.equals("AesEncrypt")) {
            return Drift.RANDOM;
        } else if (expression instanceof WindowExpression) {
            WindowExpression window = (WindowExpression) expression;
            boolean numbers = Plans.kind(window.windowFunction()).equals("RowNumber");
            rowNumbers += numbers ? 1 : 0;
            return RowOrder.breaksTies(window) && !(numbers && trustsRowNumbers) ? Drift.PICKED : Drift.NONE;
        } else if (expression instanceof AggregateExpression) {
            return driftOf((AggregateExpression) expression);
        }
        return PLATFORM_MATH.contains(kind) ? Drift.RARE : Drift.NONE;
    }

    private Drift driftOf(AggregateExpression aggregate) {
        RowOrder.Effect effect = RowOrder.on(aggregate);
        if (effect != RowOrder.Effect.LAST_DIGITS) {
            return effect == RowOrder.Effect.NONE ? Drift.NONE : Drift.PICKED;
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
