package io.embertap.listener;

import io.embertap.listener.support.Getter;
import io.embertap.protocol.Event;
import io.embertap.protocol.SqlEnd;
import io.embertap.protocol.SqlStart;
import io.embertap.protocol.text.Scrubber;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.execution.SparkPlanInfo;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple2;

/** Copies the start and end of SQL executions. */
final class SqlEvents {
    private static final int MAX_OPERATORS = 300;
    private static final int MAX_NAME_LENGTH = 80;
    private static final int MAX_DETAIL_LENGTH = 600;
    private static final int MAX_SETTING_LENGTH = 200;

    private static final Getter CHILDREN = Getter.of(SparkPlanInfo.class, "children");
    private static final Getter ERROR_MESSAGE = Getter.of(SparkListenerSQLExecutionEnd.class, "errorMessage");

    private SqlEvents() {}

    static @Nullable Event copy(SparkListenerEvent event, boolean withDetails) {
        if (event instanceof SparkListenerSQLExecutionStart) {
            return start((SparkListenerSQLExecutionStart) event, withDetails);
        }
        return event instanceof SparkListenerSQLExecutionEnd ? end((SparkListenerSQLExecutionEnd) event) : null;
    }

    private static SqlStart start(SparkListenerSQLExecutionStart event, boolean withDetails) {
        SqlStart sql = new SqlStart();
        sql.time = event.time();
        sql.sqlId = event.executionId();
        sql.description = LifecycleEvents.cut(event.description());
        scala.collection.Iterator<Tuple2<String, String>> settings =
                event.modifiedConfigs().iterator();
        while (settings.hasNext()) {
            Tuple2<String, String> setting = settings.next();
            if (setting._2() != null && setting._2().length() <= MAX_SETTING_LENGTH) {
                sql.settings.put(setting._1(), setting._2());
            }
        }
        addOperators(sql, event.sparkPlanInfo(), 0, withDetails);
        return sql;
    }

    /** The cap on operators also bounds the recursion. */
    private static void addOperators(SqlStart sql, SparkPlanInfo node, int depth, boolean withDetails) {
        if (sql.plan.size() == MAX_OPERATORS) {
            sql.planTruncated = true;
            return;
        }
        SqlStart.Operator operator = new SqlStart.Operator();
        operator.name = Scrubber.clip(node.nodeName(), MAX_NAME_LENGTH);
        operator.depth = depth;
        operator.detail = withDetails ? Scrubber.clip(node.simpleString(), MAX_DETAIL_LENGTH) : null;
        sql.plan.add(operator);
        for (SparkPlanInfo child : CHILDREN.list(node, SparkPlanInfo.class, MAX_OPERATORS)) {
            addOperators(sql, child, depth + 1, withDetails);
        }
    }

    private static SqlEnd end(SparkListenerSQLExecutionEnd event) {
        SqlEnd sql = new SqlEnd();
        sql.time = event.time();
        sql.sqlId = event.executionId();
        Option<?> message = (Option<?>) ERROR_MESSAGE.get(event);
        if (message != null) {
            // Spark marks success with an empty message.
            String error = message.isDefined() ? message.get().toString() : "";
            sql.failed = !error.isEmpty();
            sql.error = error.isEmpty() ? null : LifecycleEvents.cut(error);
        }
        return sql;
    }
}
