package io.embertap.listener.result;

import io.embertap.driver.config.ListenerKeys;
import io.embertap.listener.plan.Plans;
import io.embertap.listener.support.Key;
import io.embertap.listener.support.Reflect;
import io.embertap.protocol.QueryResult;
import io.embertap.protocol.ResultDigest;
import io.embertap.protocol.ResultGap;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.command.DataWritingCommand;
import org.apache.spark.sql.execution.datasources.V1WriteCommand;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** The check of one execution of a comparable query. None of its methods throws. */
final class QueryCheck {
    static final String ENABLED = ListenerKeys.RESULTS_ENABLED.key;

    /** Rises when rows are digested in another way. It is part of a query's key, so the two are never compared. */
    static final int METHOD = 3;

    private final long sqlId;
    private final QueryResult result = new QueryResult();
    private final RowShape shape;
    private final DigestMask mask;

    private QueryCheck(long sqlId, QueryExecution execution, ResultTap tap) {
        this.sqlId = sqlId;
        LogicalPlan query = execution.analyzed();
        NotComparable.when(query.isStreaming(), ResultGap.STREAMING);
        Key key = new Key().add(METHOD);
        if (query instanceof V1WriteCommand) {
            // Spark turns a partition column's empty strings into nulls: below the tap, if the write is planned.
            Reflect.list(query, "partitionColumns", Attribute.class)
                    .forEach(column -> key.add(column.name())
                            .add(tap.conf().getConfString("spark.sql.optimizer.plannedWrite.enabled", "true")));
        }
        if (query instanceof DataWritingCommand || query instanceof V2WriteCommand) {
            query = Plans.children(query, LogicalPlan.class).get(0);
        }

        Budget budget = new Budget();
        String codeVersion =
                tap.conf().getConfString(ListenerKeys.CODE_VERSION.key, "").trim();
        TopK top = TopK.of(query);
        Repeatability repeatability = Repeatability.of(query, top, !codeVersion.isEmpty(), budget);
        Inputs inputs = new Inputs(budget);
        new PlanKey(key, inputs, budget).add(query);
        SessionKeys.addMeaning(key, tap.conf());
        if (repeatability.parsesTimes || inputs.parsesTimes) {
            key.add(LocalDate.now(ZoneId.of(tap.conf().sessionLocalTimeZone(), ZoneId.SHORT_IDS)));
        }

        result.queryKey = key.add(repeatability.userCode ? codeVersion : "").finish();
        Key versions = inputs.versionsIn(execution.optimizedPlan());
        result.inputKey = versions.finish();
        mask = new DigestMask(key, versions);
        result.engineKey = SessionKeys.engine(tap.conf());
        result.userCode = repeatability.userCode;
        result.drifts = repeatability.addsFloats;
        result.singular = repeatability.singular;
        result.rewritableInput = inputs.rewritable;
        shape = new RowShape(
                tap.schema(),
                repeatability.exactColumns(query),
                mask.seed(),
                top == null ? Long.MAX_VALUE : top.limit,
                top == null ? new int[0] : top.sortColumns);
    }

    /** Returns null unless the tap is the root of the query that this thread runs, and that query is comparable. */
    static @Nullable QueryCheck ofRoot(ResultTap tap) {
        Long sqlId = null;
        try {
            String id = localProperty(SQLExecution.EXECUTION_ID_KEY());
            QueryExecution execution = id == null ? null : SQLExecution.getQueryExecution(Long.parseLong(id));
            SparkPlan root = Plans.executed(execution);
            if (id == null || execution == null || root == null || !isOnTop(root, tap)) {
                return null;
            }
            sqlId = Long.valueOf(id);
            // Above a writer that is not Spark's, the tap would see the command's own answer, which has no rows.
            NotComparable.when(
                    execution.analyzed() instanceof Command && !TapRule.isWriter(unwrapped(root)),
                    ResultGap.NOT_TAPPED);
            return new QueryCheck(sqlId, execution, tap);
        } catch (Throwable cause) {
            PendingResults.giveUp(sqlId, cause);
            return null;
        }
    }

    static @Nullable String localProperty(String name) {
        Option<SparkContext> context = SparkContext$.MODULE$.getActive();
        return context.isDefined() ? context.get().getLocalProperty(name) : null;
    }

    /** Digests rows that have reached the driver. */
    void digest(InternalRow[] rows) {
        try {
            RowDigester digester = new RowDigester(shape);
            Arrays.asList(rows).forEach(digester::add);
            result.digest = mask.apply(digester.finish());
            QueryResult finished = result;
            PendingResults.put(sqlId, () -> finished);
        } catch (Throwable cause) {
            PendingResults.giveUp(sqlId, cause);
        }
    }

    /** Returns the same rows, which executors digest as they go by. */
    RDD<InternalRow> tap(RDD<InternalRow> rows, SparkPlan plan) {
        try {
            // Only that operator gives the top rows in one partition and in order.
            NotComparable.when(
                    shape.isTopK() && !(plan instanceof TakeOrderedAndProjectExec), ResultGap.ORDER_DEPENDENT);
            NotComparable.when(!ExecutorJar.isShipped(rows.context()), ResultGap.JAR_NOT_SHIPPED);
            ResultAccumulator digests = new ResultAccumulator();
            rows.context().register(digests);
            int partitions = rows.getNumPartitions();
            RDD<InternalRow> tapped =
                    rows.mapPartitionsWithIndex(new PartitionTap(shape, digests), true, rows.elementClassTag());
            PendingResults.put(sqlId, () -> {
                ResultDigest whole = digests.ofAll(partitions);
                result.digest = whole == null ? null : mask.apply(whole);
                return whole == null ? PendingResults.unchecked(ResultGap.PARTIAL_RESULT) : result;
            });
            return tapped;
        } catch (Throwable cause) {
            PendingResults.giveUp(sqlId, cause);
            return rows;
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isOnTop(SparkPlan plan, ResultTap tap) {
        SparkPlan top = unwrapped(plan);
        return TapRule.isWriter(top) ? isOnTop(Plans.inputs(top).get(0), tap) : top == tap;
    }

    private static SparkPlan unwrapped(SparkPlan plan) {
        boolean wrapper =
                plan instanceof AdaptiveSparkPlanExec || Plans.kind(plan).equals("ResultQueryStageExec");
        return wrapper ? unwrapped(Plans.inputs(plan).get(0)) : plan;
    }
}
