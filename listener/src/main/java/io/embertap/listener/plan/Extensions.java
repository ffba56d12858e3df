package io.embertap.listener.plan;

import io.embertap.listener.support.Reflect;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.collection.mutable.Buffer;

/** Orders our rules among those of other extensions, wherever Embertap stands in the list. */
public final class Extensions {
    private Extensions() {}

    /** Makes the rule that was injected last the first of one of the extensions' lists. */
    @SuppressWarnings("unchecked")
    public static void moveToFront(SparkSessionExtensions extensions, String list) {
        Buffer<Object> rules = (Buffer<Object>) Reflect.field(SparkSessionExtensions.class, extensions, list);
        for (int at = rules == null ? 0 : rules.length() - 1; rules != null && at > 0; at--) {
            Object ours = rules.apply(at);
            rules.update(at, rules.apply(at - 1));
            rules.update(at - 1, ours);
        }
    }
}
