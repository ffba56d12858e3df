package io.embertap.listener.seal;

import io.embertap.listener.plan.Plans;
import io.embertap.listener.support.Reflect;
import io.embertap.protocol.SealGap;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The exchanges that are known to be safe to seal. One that is not known here is left alone. */
final class SafeShapes {
    private static final int MAX_COLUMNS = 1000;
    private static final Set<String> PARTITIONINGS =
            Plans.kinds("HashPartitioning RangePartitioning RoundRobinPartitioning SinglePartition$");

    /** A string with a collation has another name. */
    private static final Pattern PLAIN_TYPE = Pattern.compile(
            "boolean|tinyint|smallint|int|bigint|float|double|string|date|timestamp(_ntz)?|interval (year|month|day|hour|minute|second).*");

    /** Their partial results have the declared types under an engine too. A collect_list's has not. */
    private static final Set<String> PLAIN_AGGREGATES = Plans.kinds("Count Sum Average Min Max First Last StddevPop"
            + " StddevSamp VariancePop VarianceSamp Corr CovPopulation CovSample BitAndAgg BitOrAgg BitXorAgg");

    private SafeShapes() {}

    /** Returns a {@link SealGap}, or null if it is safe. */
    static @Nullable String whyNot(SparkPlan exchange, Engine engine) {
        List<Attribute> columns = Plans.output(exchange);
        // An exchange passes columns on by their place, and a projection would take two of one id for the same.
        boolean distinct = columns.stream().map(Attribute::exprId).distinct().count() == columns.size();
        if (!distinct
                || columns.size() > MAX_COLUMNS
                || !PARTITIONINGS.contains(Plans.kind(exchange.outputPartitioning()))) {
            return SealGap.UNSUPPORTED;
        } else if (engine != Engine.SPARK && !hasPlainBuffers(((Exchange) exchange).child())) {
            return SealGap.AGGREGATE_BUFFER;
        }
        return columns.stream().allMatch(column -> canHash(column.dataType(), engine)) ? null : SealGap.COLUMN_TYPE;
    }

    private static boolean hasPlainBuffers(SparkPlan producer) {
        return !(producer instanceof BaseAggregateExec)
                || Reflect.list(producer, "aggregateExpressions", AggregateExpression.class).stream()
                        .allMatch(aggregate -> !Plans.kind(aggregate.mode()).startsWith("Partial")
                                || PLAIN_AGGREGATES.contains(Plans.kind(aggregate.aggregateFunction())));
    }

    private static boolean canHash(DataType type, Engine engine) {
        if (type instanceof DecimalType || type instanceof NullType) {
            return true;
        } else if (engine == Engine.RAPIDS) {
            // It hashes no bytes and no intervals, and nested values only to some depth.
            return isPlain(type) && !type.catalogString().startsWith("interval");
        } else if (type instanceof MapType) {
            return isSteady(((MapType) type).keyType()) && isSteady(((MapType) type).valueType());
        }
        return isSteady(type);
    }

    /** Whether it hashes the same before and after it is written into a row. A decimal may not, and a map has no hash. */
    private static boolean isSteady(DataType type) {
        if (type instanceof ArrayType) {
            return isSteady(((ArrayType) type).elementType());
        } else if (type instanceof StructType) {
            return Arrays.stream(((StructType) type).fields()).allMatch(field -> isSteady(field.dataType()));
        }
        return type instanceof BinaryType || isPlain(type);
    }

    /** A user's own type goes by the name of what it is stored as. */
    private static boolean isPlain(DataType type) {
        return type instanceof org.apache.spark.sql.types.AtomicType
                && PLAIN_TYPE.matcher(type.catalogString()).matches();
    }
}
