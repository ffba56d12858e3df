package io.embertap.listener.seal;

import io.embertap.listener.plan.Plans;
import java.util.IdentityHashMap;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadRule;
import org.apache.spark.sql.execution.adaptive.OptimizeShuffleWithLocalRead;
import org.apache.spark.sql.execution.exchange.ShuffleOrigin;

/**
 * Lets a join that has turned into a broadcast read its sealed inputs where they lie. Spark's own rule does not look
 * through a check. Being of that rule's kind, this one is undone if it breaks what the plan requires.
 */
final class LocalReads extends Rule<SparkPlan> implements AQEShuffleReadRule {
    @Override
    public SparkPlan apply(SparkPlan plan) {
        try {
            if (!SealTallies.inUse()) {
                return plan;
            }
            IdentityHashMap<SparkPlan, SparkPlan> reads = new IdentityHashMap<>();
            collect(OptimizeShuffleWithLocalRead.apply(withoutChecks(plan)), reads);
            return reads.isEmpty() ? plan : replace(plan, reads);
        } catch (Throwable fault) {
            SealRules.warn(fault);
            return plan;
        }
    }

    @Override
    public scala.collection.immutable.Seq<ShuffleOrigin> supportedShuffleOrigins() {
        return scala.collection.immutable.List$.MODULE$.empty();
    }

    private static SparkPlan withoutChecks(SparkPlan plan) {
        return SealedStages.isChecked(plan)
                ? Plans.inputs(Plans.inputs(plan).get(0)).get(0)
                : plan.mapChildren(LocalReads::withoutChecks);
    }

    private static void collect(SparkPlan plan, IdentityHashMap<SparkPlan, SparkPlan> reads) {
        if (plan instanceof AQEShuffleReadExec && ((AQEShuffleReadExec) plan).isLocalRead() && Seal.isOn(plan)) {
            reads.put(((AQEShuffleReadExec) plan).child(), plan);
        }
        Plans.children(plan, SparkPlan.class).forEach(child -> collect(child, reads));
    }

    private static SparkPlan replace(SparkPlan plan, IdentityHashMap<SparkPlan, SparkPlan> reads) {
        return plan instanceof AQEShuffleReadExec
                ? reads.getOrDefault(((AQEShuffleReadExec) plan).child(), plan)
                : reads.getOrDefault(plan, plan.mapChildren(child -> replace(child, reads)));
    }
}
