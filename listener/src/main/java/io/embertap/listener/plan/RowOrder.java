package io.embertap.listener.plan;

import java.util.Arrays;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;

/** How aggregates and window functions depend on the order of their rows. One that is not known here does. */
public final class RowOrder {
    private static final Set<String> EXACT = Plans.kinds(
            "Count CountIf Min Max BoolAnd BoolOr BitAndAgg BitOrAgg BitXorAgg Percentile Median PercentileCont PercentileDisc"
                    + " PivotFirst");
    private static final Set<String> SUMS = Plans.kinds("Sum Average");
    private static final Set<String> MOMENTS =
            Plans.kinds("StddevPop StddevSamp VariancePop VarianceSamp Skewness Kurtosis Corr CovPopulation CovSample");
    private static final Set<String> RANKS = Plans.kinds("Rank DenseRank PercentRank CumeDist");

    /** What another order of rows changes. */
    public enum Effect {
        NONE,
        LAST_DIGITS,
        VALUE
    }

    private RowOrder() {}

    public static Effect on(AggregateExpression aggregate) {
        Expression function = aggregate.aggregateFunction();
        String kind = Plans.kind(function);
        if (EXACT.contains(kind)) {
            return Effect.NONE;
        } else if (SUMS.contains(kind)) {
            return hasFloats(function.dataType()) ? Effect.LAST_DIGITS : Effect.NONE;
        }
        return MOMENTS.contains(kind) ? Effect.LAST_DIGITS : Effect.VALUE;
    }

    /** Whether it tells apart rows that tie in its ordering. */
    public static boolean breaksTies(WindowExpression window) {
        if (!(window.windowFunction() instanceof AggregateExpression)) {
            return !RANKS.contains(Plans.kind(window.windowFunction()));
        }
        SpecifiedWindowFrame frame = (SpecifiedWindowFrame) window.windowSpec().frameSpecification();
        return !frame.isUnbounded() && !frame.frameType().sql().equals("RANGE");
    }

    public static boolean hasFloats(DataType type) {
        if (type instanceof ArrayType) {
            return hasFloats(((ArrayType) type).elementType());
        } else if (type instanceof MapType) {
            return hasFloats(((MapType) type).keyType()) || hasFloats(((MapType) type).valueType());
        } else if (type instanceof StructType) {
            return Arrays.stream(((StructType) type).fields()).anyMatch(field -> hasFloats(field.dataType()));
        }
        return type instanceof DoubleType || type instanceof FloatType;
    }
}
