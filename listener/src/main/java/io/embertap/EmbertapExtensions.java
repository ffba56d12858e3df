package io.embertap;

import io.embertap.listener.result.TapRule;
import io.embertap.listener.seal.SealRules;
import io.embertap.listener.support.Log;
import org.apache.spark.sql.SparkSessionExtensions;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/**
 * Digests what queries return or write, so that runs can be compared, and seals exchanges if asked to. Switch it on, beside the listener, with {@code
 * spark.sql.extensions=io.embertap.EmbertapExtensions}.
 */
public final class EmbertapExtensions extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        try {
            TapRule.install(extensions);
        } catch (Throwable fault) {
            Log.warn("Embertap leaves results unchecked, because its check could not start: " + Log.describe(fault));
        }
        try {
            SealRules.install(extensions);
        } catch (Throwable fault) {
            Log.warn("Embertap leaves exchanges unsealed, because the seal could not start: " + Log.describe(fault));
        }
        return BoxedUnit.UNIT;
    }
}
