package io.embertap.listener.seal;

import io.embertap.listener.plan.Plans;
import io.embertap.listener.support.BoundedMap;
import io.embertap.protocol.SealGap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;

/** Seals the new exchanges of one plan. */
final class Sealer {
    private static final int MAX_TRIALS = 3;

    /** Why exchanges were left alone, by their columns, which outlast an engine's replacing them. */
    private static final Map<List<ExprId>, String> REFUSALS = Collections.synchronizedMap(new BoundedMap<>());

    private final SparkPlan plan;
    private final Engine engine;
    private final boolean planted;

    /** Every exchange of the plan, parents first. */
    private final List<SparkPlan> exchanges = new ArrayList<>();

    /** The places in that list of those to seal. */
    private final BitSet chosen = new BitSet();

    private int next;

    Sealer(SparkPlan plan, Engine engine, boolean planted) {
        this.plan = plan;
        this.engine = engine;
        this.planted = planted;
        choose(plan, true);
    }

    static String refusalOf(SparkPlan exchange) {
        return REFUSALS.getOrDefault(columnsOf(exchange), SealGap.SWITCHED_OFF);
    }

    SparkPlan seal() {
        next = 0;
        return chosen.isEmpty() ? plan : rewrite(plan);
    }

    /** Seals only where the engine, in a trial, then takes over the same operators as without the seal. */
    SparkPlan sealKeeping(UnaryOperator<SparkPlan> conversion) {
        if (chosen.isEmpty()) {
            return plan;
        }
        Placement unsealed = new Placement(conversion.apply(plan));
        for (int trial = 0; trial < MAX_TRIALS && !chosen.isEmpty(); trial++) {
            SparkPlan sealed = seal();
            BitSet moved = new Placement(conversion.apply(sealed)).exchangesBesideChanges(unsealed);
            if (moved.isEmpty()) {
                return sealed;
            }
            moved.and(chosen);
            moved.stream().forEach(place -> refuse(place, SealGap.ENGINE));
        }
        return leave(SealGap.ENGINE);
    }

    SparkPlan leave(String gap) {
        ((BitSet) chosen.clone()).stream().forEach(place -> refuse(place, gap));
        return plan;
    }

    /** What an engine has taken over holds its inputs in its own form, so nothing may be put in between. */
    private void choose(SparkPlan node, boolean underSpark) {
        if (node instanceof ShuffleExchangeLike) {
            int place = exchanges.size();
            exchanges.add(node);
            if (underSpark && node.getClass() == ShuffleExchangeExec.class && !Seal.isOn(node)) {
                String gap = SafeShapes.whyNot(node, engine);
                if (gap == null) {
                    chosen.set(place);
                } else {
                    refuse(place, gap);
                }
            }
        }
        Plans.children(node, SparkPlan.class).forEach(child -> choose(child, Plans.isSparks(node.getClass())));
    }

    /** Spark's own transforms would give the check the exchange's link to the logical plan, which misleads replanning. */
    private SparkPlan rewrite(SparkPlan node) {
        if (node instanceof ShuffleExchangeLike && chosen.get(next++)) {
            return Seal.check(node.mapChildren(child -> Seal.add(rewrite(child), planted)), engine);
        }
        return node.mapChildren(this::rewrite);
    }

    private void refuse(int place, String gap) {
        chosen.clear(place);
        REFUSALS.put(columnsOf(exchanges.get(place)), gap);
    }

    private static List<ExprId> columnsOf(SparkPlan exchange) {
        return Plans.output(exchange).stream().map(Attribute::exprId).collect(Collectors.toList());
    }
}
