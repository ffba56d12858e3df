package io.embertap.listener.seal;

import io.embertap.listener.plan.Plans;
import io.embertap.listener.support.Reflect;
import io.embertap.protocol.SealReport;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CheckOverflow;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MapKeys;
import org.apache.spark.sql.catalyst.expressions.MapValues;
import org.apache.spark.sql.catalyst.expressions.ShiftRight;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.NullType;
import scala.Option;

/**
 * The column that carries a row's hash across an exchange, and the nodes that add and check it. They are Spark's own,
 * so an engine runs them natively and executors need nothing of ours.
 */
public final class Seal {
    /** The error of a task that met a damaged row holds this word. */
    public static final String MARKER = SealReport.MARKER;

    /** The canary's setting. It makes a session write wrong hashes, whose failures raise no finding. */
    public static final String PLANT = "embertap.seal.plant";

    /** In the column's metadata, where no user's column has it. Its value says whether the hash is wrong on purpose. */
    private static final String KEY = "embertap.seal";

    private static final long SEED = 42;

    private Seal() {}

    static SparkPlan add(SparkPlan rows, Engine engine, boolean planted) {
        List<Attribute> columns = Plans.output(rows);
        Alias seal = Nodes.alias(
                hash(columns, engine != Engine.RAPIDS, planted ? ~SEED : SEED),
                "_seal",
                new MetadataBuilder().putBoolean(KEY, planted).build());
        return Nodes.project(columns, seal, rows);
    }

    /** Fails on a row that no longer fits its seal, and takes the seal off the others. */
    static SparkPlan check(SparkPlan sealed, Engine engine) {
        List<Attribute> columns = Plans.output(sealed);
        Attribute seal = columns.remove(columns.size() - 1);
        String error = seal.metadata().getBoolean(KEY) ? MARKER + "_ON_PURPOSE" : SealReport.ERROR;
        // Spark's own rows come back with their decimals fitted. Comet's columns keep a value that is too large.
        boolean fitDecimals = engine != Engine.RAPIDS && engine != Engine.SPARK;
        Expression intact = new EqualTo(hash(columns, fitDecimals, SEED), seal);
        return Nodes.project(columns, null, new FilterExec(engine.require(intact, error), sealed));
    }

    static boolean isOn(SparkPlan plan) {
        return Plans.output(plan).stream().anyMatch(Seal::isSeal);
    }

    /** Engines have their own class of filter, under a like name. */
    static boolean isCheck(SparkPlan plan) {
        return Plans.kind(plan).endsWith("FilterExec") && reads((Expression) Reflect.call(plan, "condition"));
    }

    private static boolean reads(Expression expression) {
        return expression instanceof Attribute
                ? isSeal((Attribute) expression)
                : Plans.children(expression, Expression.class).stream().anyMatch(Seal::reads);
    }

    private static boolean isSeal(Attribute column) {
        return column.metadata().contains(KEY);
    }

    /** Half of the hash misses one damaged row in four billion, and the shuffle has half as much to carry. */
    private static Expression hash(List<Attribute> columns, boolean fitDecimals, long seed) {
        List<Expression> values = new ArrayList<>();
        for (Attribute column : columns) {
            DataType type = column.dataType();
            if (type instanceof MapType) {
                values.add(new MapKeys(column));
                values.add(new MapValues(column));
            } else if (type instanceof DecimalType && fitDecimals) {
                // Writing a row brings a decimal to its declared scale, or makes it null. Hash what will be written.
                // RAPIDS lacks this expression, and a column on the GPU has its declared scale already.
                values.add(new CheckOverflow(column, (DecimalType) type, true));
            } else if (!(type instanceof NullType)) {
                values.add(column);
            }
        }
        if (values.isEmpty()) {
            values.add(new Literal(0, DataTypes.IntegerType));
        }
        Expression upperHalf =
                new ShiftRight(Nodes.hash(values, seed), new Literal(Integer.SIZE, DataTypes.IntegerType));
        return new Cast(upperHalf, DataTypes.IntegerType, Option.empty(), EvalMode.LEGACY());
    }
}
