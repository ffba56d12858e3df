package io.embertap.listener.seal;

import io.embertap.listener.support.Reflect;
import org.apache.spark.sql.execution.ColumnarRule;

/** Tells the canary whether the seal must be forced on for the sake of a session's engine. */
public final class KnownEngines {
    private KnownEngines() {}

    public static boolean include(Object session) {
        return Engine.of(Reflect.list(Reflect.call(session, "sessionState"), "columnarRules", ColumnarRule.class))
                != Engine.OTHER;
    }
}
