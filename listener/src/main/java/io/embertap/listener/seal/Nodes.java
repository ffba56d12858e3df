package io.embertap.listener.seal;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.XxHash64;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Nil$;

/** Makes the nodes whose constructors take a {@code Seq}, which is another type under each Scala version. */
final class Nodes {
    private Nodes() {}

    static SparkPlan project(List<Attribute> columns, @Nullable Alias more, SparkPlan child) {
        List<NamedExpression> all = new ArrayList<>(columns);
        if (more != null) {
            all.add(more);
        }
        return create(ProjectExec.class, seq(all), child);
    }

    static Expression hash(List<Expression> values, long seed) {
        return create(XxHash64.class, seq(values), seed);
    }

    static Alias alias(Expression value, String name, org.apache.spark.sql.types.Metadata metadata) {
        return create(
                Alias.class,
                value,
                name,
                NamedExpression.newExprId(),
                Nil$.MODULE$,
                Option.apply(metadata),
                Nil$.MODULE$);
    }

    /** A stage that shares another's shuffle and statistics, and claims to have these columns. */
    static SparkPlan reuse(ShuffleQueryStageExec stage, List<Attribute> columns) {
        try {
            for (Method method : ShuffleQueryStageExec.class.getMethods()) {
                if (method.getName().equals("newReuseInstance")) {
                    return (SparkPlan) method.invoke(stage, stage.id(), seq(columns));
                }
            }
            throw new NoSuchMethodException("newReuseInstance");
        } catch (ReflectiveOperationException fault) {
            throw new IllegalStateException(fault);
        }
    }

    private static <T> T create(Class<T> type, Object... arguments) {
        try {
            for (Constructor<?> constructor : type.getConstructors()) {
                if (constructor.getParameterCount() == arguments.length) {
                    return type.cast(constructor.newInstance(arguments));
                }
            }
            throw new NoSuchMethodException(type.getName());
        } catch (ReflectiveOperationException fault) {
            throw new IllegalStateException(fault);
        }
    }

    private static Object seq(List<?> elements) {
        scala.collection.immutable.List<Object> list = scala.collection.immutable.List$.MODULE$.empty();
        for (int at = elements.size() - 1; at >= 0; at--) {
            list = list.$colon$colon(elements.get(at));
        }
        return list;
    }
}
