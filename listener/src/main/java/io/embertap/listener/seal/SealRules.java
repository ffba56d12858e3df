package io.embertap.listener.seal;

import io.embertap.driver.app.CheckStates;
import io.embertap.driver.config.ListenerKeys;
import io.embertap.driver.config.ListenerSettings;
import io.embertap.listener.plan.Extensions;
import io.embertap.listener.plan.Plans;
import io.embertap.listener.result.PendingResults;
import io.embertap.listener.support.Log;
import io.embertap.listener.support.Reflect;
import io.embertap.listener.support.Settings;
import io.embertap.protocol.SealGap;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.SparkEnv;
import org.apache.spark.package$;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.InvalidAQEPlanException;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Where the seal enters one session's planning. A fault of ours leaves the plan as it was. */
public final class SealRules {
    private static final AtomicBoolean FAULT_LOGGED = new AtomicBoolean();

    private final Object session;
    private final boolean forced;
    private @Nullable Engine engine;

    private SealRules(Object session, boolean forced) {
        this.session = session;
        this.forced = forced;
    }

    /** The rules come before any engine's, which then takes the seal over like the rest of the plan. */
    public static void install(SparkSessionExtensions extensions) {
        ListenerSettings settings = Settings.of(SparkEnv.get().conf());
        if (!settings.enabled || !CheckStates.maySeal(settings.spark, package$.MODULE$.SPARK_VERSION())) {
            return;
        }
        boolean forced = settings.spark.get(ListenerKeys.FORCE_CHECKS);
        extensions.injectQueryPostPlannerStrategyRule(session -> rule(SealRules::beforeReplanning));
        Extensions.moveToFront(extensions, "queryPostPlannerStrategyRuleBuilders");
        extensions.injectQueryStagePrepRule(session -> rule(new SealRules(session, forced)::adaptive));
        Extensions.moveToFront(extensions, "queryStagePrepRuleBuilders");
        extensions.injectQueryStageOptimizerRule(session -> new LocalReads());
        extensions.injectColumnar(session -> {
            Rule<SparkPlan> fixed = rule(new SealRules(session, forced)::fixed);
            return new ColumnarRule() {
                @Override
                public Rule<SparkPlan> preColumnarTransitions() {
                    return fixed;
                }
            };
        });
        Extensions.moveToFront(extensions, "columnarRuleBuilders");
    }

    static void warn(Throwable fault) {
        if (!FAULT_LOGGED.getAndSet(true)) {
            Log.warn("Embertap leaves a plan as it was, because the seal met a fault: " + Log.describe(fault));
        }
    }

    private static SparkPlan beforeReplanning(SparkPlan plan) {
        return orKeepOldPlan(plan, SealedStages::hide);
    }

    private SparkPlan adaptive(SparkPlan plan) {
        return seal(orKeepOldPlan(plan, hidden -> SealedStages.restore(hidden, engine())), true);
    }

    private SparkPlan fixed(SparkPlan plan) {
        return seal(plan, false);
    }

    private SparkPlan seal(SparkPlan plan, boolean adaptive) {
        try {
            if (!isSet(ListenerKeys.SEAL_ENABLED.key) || (!adaptive && plan instanceof Exchange && isAdaptiveStage())) {
                return plan;
            }
            SealTallies.use();
            Sealer sealer = new Sealer(plan, engine(), isSet(Seal.PLANT));
            if (isStreaming()) {
                return sealer.leave(SealGap.STREAMING);
            } else if (engine() == Engine.OTHER && !forced) {
                return sealer.leave(SealGap.ENGINE);
            }
            return engine() == Engine.COMET ? sealer.sealKeeping(trial -> convert(trial, adaptive)) : sealer.seal();
        } catch (Throwable fault) {
            warn(fault);
            return plan;
        }
    }

    @SuppressWarnings("unchecked")
    private SparkPlan convert(SparkPlan plan, boolean adaptive) {
        Object state = Reflect.call(session, "sessionState");
        List<Object> rules = adaptive
                ? Reflect.list(Reflect.call(state, "adaptiveRulesHolder"), "queryStagePrepRules", Object.class)
                : Reflect.list(state, "columnarRules", Object.class);
        SparkPlan converted = plan;
        for (Object rule : rules) {
            if (Engine.ofRule(rule) == Engine.COMET) {
                converted = (adaptive ? (Rule<SparkPlan>) rule : ((ColumnarRule) rule).preColumnarTransitions())
                        .apply(converted);
            }
        }
        return converted;
    }

    private Engine engine() {
        if (engine == null) {
            engine =
                    Engine.of(Reflect.list(Reflect.call(session, "sessionState"), "columnarRules", ColumnarRule.class));
        }
        return engine;
    }

    /** A plan with a sealed stage is never used half done. Given this exception, Spark goes on with the plan that it had. */
    private static SparkPlan orKeepOldPlan(SparkPlan plan, UnaryOperator<SparkPlan> step) {
        try {
            return SealTallies.inUse() ? step.apply(plan) : plan;
        } catch (Throwable fault) {
            warn(fault);
            return hasStage(plan)
                    ? unchecked(new InvalidAQEPlanException<>("Embertap could not keep its seal", plan))
                    : plan;
        }
    }

    private static boolean hasStage(SparkPlan plan) {
        return plan instanceof ShuffleQueryStageExec
                || Plans.children(plan, SparkPlan.class).stream().anyMatch(SealRules::hasStage);
    }

    @SuppressWarnings("unchecked")
    private static <E extends Throwable> SparkPlan unchecked(Throwable checked) throws E {
        throw (E) checked;
    }

    /** Spark hands columnar rules each adaptive stage too, and there the exchange must stay the root. */
    private static boolean isAdaptiveStage() {
        return Stream.of(new Throwable().getStackTrace())
                .map(StackTraceElement::getMethodName)
                .filter(method -> method.equals("prepareForExecution") || method.equals("applyPhysicalRules"))
                .findFirst()
                .map(method -> method.equals("applyPhysicalRules"))
                .orElse(true);
    }

    private static boolean isStreaming() {
        Option<SparkContext> context = SparkContext$.MODULE$.getActive();
        return context.isDefined() && context.get().getLocalProperty(PendingResults.STREAM_PROPERTY) != null;
    }

    private static boolean isSet(String flag) {
        return SQLConf.get().getConfString(flag, "false").trim().equalsIgnoreCase("true");
    }

    private static Rule<SparkPlan> rule(UnaryOperator<SparkPlan> step) {
        return new Rule<SparkPlan>() {
            @Override
            public SparkPlan apply(SparkPlan plan) {
                return step.apply(plan);
            }
        };
    }
}
