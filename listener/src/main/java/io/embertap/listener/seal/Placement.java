package io.embertap.listener.seal;

import io.embertap.listener.plan.Plans;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;

/**
 * Which operators of a plan Comet runs. It keeps both halves of an aggregate on one side where their buffers differ, but
 * cannot find the other half through a seal. So a seal must leave this as it is, for results as well as for speed.
 */
final class Placement {
    private static final String NATIVE_EXCHANGE = "CometExchange";

    /** The operators above the first exchanges, and then those that feed each exchange. */
    private final List<List<String>> stages = new ArrayList<>();

    /** By exchange, the stage that reads it. */
    private final List<Integer> readers = new ArrayList<>();

    private final BitSet nativeExchanges = new BitSet();

    Placement(SparkPlan plan) {
        stages.add(new ArrayList<>());
        add(plan, 0);
    }

    /** Returns their places among the plan's exchanges, parents first. */
    BitSet exchangesBesideChanges(Placement before) {
        BitSet changed = new BitSet();
        for (int exchange = 0; exchange < before.readers.size(); exchange++) {
            changed.set(
                    exchange,
                    !readers.equals(before.readers)
                            || differs(before, exchange + 1)
                            || differs(before, readers.get(exchange))
                            || (before.nativeExchanges.get(exchange) && !nativeExchanges.get(exchange)));
        }
        return changed;
    }

    private boolean differs(Placement before, int stage) {
        return !stages.get(stage).equals(before.stages.get(stage));
    }

    private void add(SparkPlan node, int stage) {
        List<SparkPlan> children = Plans.children(node, SparkPlan.class);
        if (node instanceof ShuffleExchangeLike) {
            nativeExchanges.set(readers.size(), node.nodeName().equals(NATIVE_EXCHANGE));
            readers.add(stage);
            stages.add(new ArrayList<>());
            add(children.get(0), stages.size() - 1);
            return;
        }
        if (!Seal.isOn(node) && children.stream().noneMatch(Seal::isOn)) {
            stages.get(stage).add(Plans.kind(node));
        }
        children.forEach(child -> add(child, stage));
    }
}
