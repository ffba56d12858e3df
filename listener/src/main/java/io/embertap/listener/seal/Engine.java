package io.embertap.listener.seal;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.RaiseError;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.types.DataTypes;
import scala.Option;

/** What runs a session's plans. */
enum Engine {
    SPARK,
    COMET,
    RAPIDS,
    OTHER;

    /** An engine takes over a plan through a columnar rule. */
    static Engine of(List<ColumnarRule> rules) {
        Set<Engine> engines = rules.stream()
                .map(Engine::ofRule)
                .filter(engine -> engine != SPARK)
                .collect(Collectors.toSet());
        return engines.size() > 1 ? OTHER : engines.stream().findAny().orElse(SPARK);
    }

    static Engine ofRule(Object rule) {
        String name = rule.getClass().getName();
        if (name.startsWith("org.apache.comet.")) {
            return COMET;
        } else if (name.startsWith("com.nvidia.spark.")) {
            return RAPIDS;
        }
        return name.startsWith("io.embertap.listener.") ? SPARK : OTHER;
    }

    /** True where the condition holds. Elsewhere it fails with the error, in a way that this engine runs natively. */
    Expression require(Expression condition, String error) {
        Literal text = new Literal(org.apache.spark.unsafe.types.UTF8String.fromString(error), DataTypes.StringType);
        if (this == COMET) {
            // Comet has no raise_error, but its strict cast quotes the value. That of RAPIDS does not.
            Expression value = new If(condition, new Literal(null, DataTypes.StringType), text);
            return new IsNull(new Cast(value, DataTypes.BooleanType, Option.empty(), EvalMode.ANSI()));
        }
        return new IsNull(new If(condition, new Literal(null, DataTypes.NullType), new RaiseError(text)));
    }
}
