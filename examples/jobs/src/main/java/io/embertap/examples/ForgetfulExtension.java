package io.embertap.examples;

import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;
import scala.Function1;
import scala.runtime.BoxedUnit;

/** Stands for an extension that copies a plan without its tags, in which the seal keeps what it needs to replan. */
public final class ForgetfulExtension implements Function1<SparkSessionExtensions, BoxedUnit> {
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
        extensions.injectQueryPostPlannerStrategyRule(session -> new Rule<SparkPlan>() {
            @Override
            public SparkPlan apply(SparkPlan plan) {
                plan.foreach(node -> {
                    node.unsetTagValue(new TreeNodeTag<SparkPlan>("embertap.sealedStage"));
                    return BoxedUnit.UNIT;
                });
                return plan;
            }
        });
        return BoxedUnit.UNIT;
    }
}
