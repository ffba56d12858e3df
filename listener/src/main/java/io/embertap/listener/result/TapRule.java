package io.embertap.listener.result;

import io.embertap.driver.app.CheckStates;
import io.embertap.driver.config.ListenerSettings;
import io.embertap.driver.config.Part;
import io.embertap.listener.link.AppLink;
import io.embertap.listener.plan.Extensions;
import io.embertap.listener.plan.Plans;
import io.embertap.listener.support.Settings;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Set;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.package$;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.ColumnarToRowTransition;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.Exchange;

/**
 * Puts a {@link ResultTap} on top of a plan, or under its writer. Spark also hands this rule subqueries and adaptive
 * stages, and treats some roots specially, so only kinds that are known to be plain are tapped.
 */
public final class TapRule extends Rule<SparkPlan> {
    private static final Set<String> WRITERS = Plans.kinds(
            "DataWritingCommandExec WriteFilesExec AppendDataExec OverwriteByExpressionExec OverwritePartitionsDynamicExec"
                    + " ReplaceDataExec WriteDeltaExec");
    private static final Set<String> PLAIN_ROOTS = Plans.kinds("ProjectExec FilterExec SortExec HashAggregateExec"
            + " ObjectHashAggregateExec SortAggregateExec SortMergeJoinExec ShuffledHashJoinExec BroadcastHashJoinExec"
            + " BroadcastNestedLoopJoinExec CartesianProductExec WindowExec UnionExec GenerateExec ExpandExec CoalesceExec"
            + " TakeOrderedAndProjectExec AQEShuffleReadExec ShuffleQueryStageExec MergeRowsExec");

    /** A writer takes any plan that gives rows. */
    private static final Set<String> WRITTEN_ROOTS = Plans.kinds(
            "ShuffleExchangeExec RangeExec FileSourceScanExec BatchScanExec InMemoryTableScanExec TableCacheQueryStageExec");

    private TapRule() {}

    public static void install(SparkSessionExtensions extensions) {
        SparkConf conf = SparkEnv.get().conf();
        ListenerSettings settings = Settings.of(conf);
        if (settings.enabled) {
            // Only a warning: a listener may still be added in code.
            AppLink.of(conf).hasListenerFor(Part.EXTENSIONS);
        }
        if (settings.enabled && CheckStates.mayHook(settings.spark, package$.MODULE$.SPARK_VERSION())) {
            // Spark would call a missing method outside any guard of ours, and the query would fail.
            for (Method method : ResultTap.class.getMethods()) {
                if (Modifier.isAbstract(method.getModifiers())) {
                    throw new AbstractMethodError(method.toString());
                }
            }
            extensions.injectColumnar(session -> new AfterTransitions());
            // Spark runs these rules backwards. As the first, ours sees each plugin's finished plan, and none sees the
            // tap.
            Extensions.moveToFront(extensions, "columnarRuleBuilders");
        }
    }

    static boolean isWriter(SparkPlan plan) {
        return WRITERS.contains(Plans.kind(plan));
    }

    @Override
    public SparkPlan apply(SparkPlan plan) {
        try {
            boolean wanted = PendingResults.hasListener()
                    && !conf().getConfString(QueryCheck.ENABLED, "true").trim().equalsIgnoreCase("false")
                    && QueryCheck.localProperty(PendingResults.STREAM_PROPERTY) == null;
            return wanted ? tap(plan, false) : plan;
        } catch (Throwable fault) {
            PendingResults.giveUp(null, fault);
            return plan;
        }
    }

    private static SparkPlan tap(SparkPlan plan, boolean written) {
        if (isWriter(plan)) {
            return plan.mapChildren(child -> tap(child, true));
        }
        boolean plain = (plan instanceof ColumnarToRowTransition
                        && (written
                                || (!wrapsExchange(plan) && !Plans.output(plan).isEmpty() && Callers.planAnAction())))
                || PLAIN_ROOTS.contains(Plans.kind(plan))
                || (written && WRITTEN_ROOTS.contains(Plans.kind(plan)));
        // Spark leaves a columnar root only where it wants columns.
        return plain && !plan.supportsColumnar() ? new ResultTap(plan) : plan;
    }

    /** A plugin's rule may yet take these wrappers off an adaptive stage, whose root must then be the exchange. */
    private static boolean wrapsExchange(SparkPlan plan) {
        boolean wrapper = plan instanceof ColumnarToRowTransition
                || Plans.kind(plan).contains("Coalesce")
                || Plans.kind(plan).contains("Columnar");
        return plan instanceof Exchange
                || (wrapper && Plans.children(plan, SparkPlan.class).stream().anyMatch(TapRule::wrapsExchange));
    }

    private static final class AfterTransitions extends ColumnarRule {
        @Override
        public Rule<SparkPlan> postColumnarTransitions() {
            return new TapRule();
        }
    }
}
