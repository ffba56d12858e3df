package io.embertap.listener.seal;

import io.embertap.listener.plan.Plans;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;

/**
 * Carries sealed stages through adaptive replanning. Spark builds the new plan straight on the stage, without our check,
 * and an operator that then met the extra column could give wrong rows. So while Spark plans, each such stage is
 * replaced by a view without that column. Afterwards the stage is put back, under a new check.
 */
final class SealedStages {
    private static final TreeNodeTag<SparkPlan> ORIGINAL = new TreeNodeTag<>("embertap.sealedStage");

    private SealedStages() {}

    static SparkPlan hide(SparkPlan plan) {
        if (Seal.isCheck(plan)) {
            throw new IllegalStateException("a check has lost its projection");
        } else if (isChecked(plan)) {
            // Spark has kept this part of the old plan, with all that is under it.
            return plan;
        } else if (plan instanceof ShuffleQueryStageExec && Seal.isOn(plan)) {
            List<Attribute> columns = Plans.output(plan);
            SparkPlan view = Nodes.reuse((ShuffleQueryStageExec) plan, columns.subList(0, columns.size() - 1));
            view.copyTagsFrom(plan);
            view.setTagValue(ORIGINAL, plan);
            return view;
        }
        return plan.mapChildren(SealedStages::hide);
    }

    static SparkPlan restore(SparkPlan plan, Engine engine) {
        if (isView(plan)) {
            return Seal.check(original(plan), engine);
        } else if (plan instanceof AQEShuffleReadExec && isView(((AQEShuffleReadExec) plan).child())) {
            return Seal.check(plan.mapChildren(SealedStages::original), engine);
        }
        return plan.mapChildren(child -> restore(child, engine));
    }

    /** Whether it is the projection that takes the seal off checked rows. */
    static boolean isChecked(SparkPlan plan) {
        List<SparkPlan> children = Plans.children(plan, SparkPlan.class);
        return children.size() == 1 && Seal.isCheck(children.get(0)) && !Seal.isOn(plan);
    }

    private static boolean isView(SparkPlan plan) {
        return plan instanceof ShuffleQueryStageExec
                && Seal.isOn((SparkPlan) ((ShuffleQueryStageExec) plan).shuffle())
                && !Seal.isOn(plan);
    }

    private static SparkPlan original(SparkPlan view) {
        return view.getTagValue(ORIGINAL).get();
    }
}
