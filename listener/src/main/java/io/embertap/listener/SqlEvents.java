package io.embertap.listener;

import io.embertap.driver.plan.CallSites;
import io.embertap.driver.plan.CostTracker;
import io.embertap.driver.plan.PlanNode;
import io.embertap.driver.text.Traces;
import io.embertap.listener.plan.PartitionSensitivity;
import io.embertap.listener.support.Getter;
import io.embertap.protocol.Event;
import io.embertap.protocol.SqlEnd;
import io.embertap.protocol.SqlStart;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.scheduler.AccumulableInfo;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlanInfo;
import org.apache.spark.sql.execution.metric.SQLMetricInfo;
import org.apache.spark.sql.execution.ui.SparkListenerDriverAccumUpdates;
import org.apache.spark.sql.execution.ui.SparkListenerSQLAdaptiveExecutionUpdate;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple2;

/** Copies the start and end of SQL executions, and follows their plans' metrics in between. */
final class SqlEvents {
    private static final int MAX_SETTING_LENGTH = 200;
    private static final int MAX_METRICS = 1000;
    private static final Getter CHILDREN = Getter.of(SparkPlanInfo.class, "children");
    private static final Getter METRICS = Getter.of(SparkPlanInfo.class, "metrics");
    private static final Getter DRIVER_UPDATES = Getter.of(SparkListenerDriverAccumUpdates.class, "accumUpdates");
    private static final Getter ERROR_MESSAGE = Getter.of(SparkListenerSQLExecutionEnd.class, "errorMessage");

    private static final Getter SESSION = Getter.of(QueryExecution.class, "sparkSession");

    private SqlEvents() {}

    static @Nullable Event copy(SparkListenerEvent event, boolean withDetails, CostTracker costs) {
        if (event instanceof SparkListenerSQLExecutionStart) {
            return start((SparkListenerSQLExecutionStart) event, withDetails, costs);
        } else if (event instanceof SparkListenerSQLAdaptiveExecutionUpdate) {
            SparkListenerSQLAdaptiveExecutionUpdate update = (SparkListenerSQLAdaptiveExecutionUpdate) event;
            costs.planned(update.executionId(), flatten(update.sparkPlanInfo(), 0, new ArrayList<>()));
        } else if (event instanceof SparkListenerDriverAccumUpdates) {
            Map<Long, Long> totals = new HashMap<>();
            for (Tuple2<?, ?> update : DRIVER_UPDATES.list(event, Tuple2.class, MAX_METRICS)) {
                totals.put((Long) update._1(), (Long) update._2());
            }
            costs.measured(((SparkListenerDriverAccumUpdates) event).executionId(), totals::get);
        }
        return event instanceof SparkListenerSQLExecutionEnd ? end((SparkListenerSQLExecutionEnd) event) : null;
    }

    /** The session of the query that starts or ends, if it is still known. */
    static @Nullable Object session(SparkListenerEvent event) {
        QueryExecution query = null;
        if (event instanceof SparkListenerSQLExecutionStart) {
            query = SQLExecution.getQueryExecution(((SparkListenerSQLExecutionStart) event).executionId());
        } else if (event instanceof SparkListenerSQLExecutionEnd) {
            query = ((SparkListenerSQLExecutionEnd) event).qe();
        }
        return query == null ? null : SESSION.get(query);
    }

    static @Nullable Long total(StageInfo stage, long accumulatorId) {
        Option<AccumulableInfo> accumulable = stage.accumulables().get(accumulatorId);
        Object total = accumulable.isDefined()
                ? LifecycleEvents.orNull(accumulable.get().value())
                : null;
        return total instanceof Long ? (Long) total : null;
    }

    private static SqlStart start(SparkListenerSQLExecutionStart event, boolean withDetails, CostTracker costs) {
        SqlStart sql = new SqlStart();
        sql.time = event.time();
        sql.sqlId = event.executionId();
        sql.description = LifecycleEvents.cut(event.description());
        sql.callSite = CallSites.of(event.details());
        scala.collection.Iterator<Tuple2<String, String>> settings =
                event.modifiedConfigs().iterator();
        while (settings.hasNext()) {
            Tuple2<String, String> setting = settings.next();
            if (setting._2() != null && setting._2().length() <= MAX_SETTING_LENGTH) {
                sql.settings.put(setting._1(), setting._2());
            }
        }
        List<PlanNode> plan = flatten(event.sparkPlanInfo(), 0, new ArrayList<>());
        PlanNode.describe(plan, sql, withDetails);
        costs.planned(sql.sqlId, plan);
        return sql;
    }

    private static List<PlanNode> flatten(SparkPlanInfo info, int depth, List<PlanNode> plan) {
        if (plan.size() < PlanNode.MAX_NODES) {
            PlanNode node = new PlanNode(
                    info.nodeName(),
                    info.simpleString(),
                    depth,
                    LifecycleEvents.orNull(info.metadata().get("Location")));
            for (SQLMetricInfo metric : METRICS.list(info, SQLMetricInfo.class, MAX_METRICS)) {
                node.addMetric(metric.name(), metric.accumulatorId(), metric.metricType());
            }
            plan.add(node);
            for (SparkPlanInfo child : CHILDREN.list(info, SparkPlanInfo.class, PlanNode.MAX_NODES)) {
                flatten(child, depth + 1, plan);
            }
        }
        return plan;
    }

    private static SqlEnd end(SparkListenerSQLExecutionEnd event) {
        SqlEnd sql = new SqlEnd();
        sql.time = event.time();
        sql.sqlId = event.executionId();
        sql.partitionSensitive = PartitionSensitivity.of(event.qe()) ? true : null;
        Option<?> message = (Option<?>) ERROR_MESSAGE.get(event);
        if (message != null) {
            // Spark marks success with an empty message.
            String error = message.isDefined() ? message.get().toString() : "";
            sql.failed = !error.isEmpty();
            sql.error = error.isEmpty() ? null : Traces.shortenOrNull(error);
        }
        return sql;
    }
}
