package io.embertap.listener.plan;

import io.embertap.protocol.Event;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Finds the exchange behind each finished map stage of a SQL execution, and reports what its plan shows. */
public final class ShuffleOrigins {
    private static final int MAX_WAITING_STAGES = 200;

    /** Stages whose execution had ended before we heard of them, with its id. Its end event still has the plan. */
    private final Deque<Map.Entry<Long, StageInfo>> waiting = new ArrayDeque<>();

    private final Consumer<Event> sink;

    public ShuffleOrigins(Consumer<Event> sink) {
        this.sink = sink;
    }

    public void stageCompleted(long sqlId, StageInfo stage) {
        QueryExecution query = SQLExecution.getQueryExecution(sqlId);
        if (query != null) {
            report(query, stage);
            return;
        }
        waiting.add(new AbstractMap.SimpleEntry<>(sqlId, stage));
        // The end that the oldest waits for may have been dropped.
        if (waiting.size() > MAX_WAITING_STAGES) {
            waiting.remove();
        }
    }

    public void executionEnded(long sqlId, SparkListenerEvent end) {
        for (Iterator<Map.Entry<Long, StageInfo>> stages = waiting.iterator(); stages.hasNext(); ) {
            Map.Entry<Long, StageInfo> next = stages.next();
            if (next.getKey() == sqlId) {
                stages.remove();
                report(((SparkListenerSQLExecutionEnd) end).qe(), next.getValue());
            }
        }
    }

    private void report(@Nullable QueryExecution query, StageInfo stage) {
        SparkPlan root = Plans.executed(query);
        Set<SparkPlan> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        SparkPlan exchange = root == null ? null : find(root, stage, seen);
        if (exchange != null) {
            sink.accept(Blame.of(exchange, (Integer) stage.shuffleDepId().get()));
        }
    }

    /** Goes by the exchange's metric, since asking an exchange for its shuffle would start it. */
    private static @Nullable SparkPlan find(SparkPlan plan, StageInfo stage, Set<SparkPlan> seen) {
        if (plan instanceof Exchange) {
            Option<SQLMetric> written = plan.metrics().get("shuffleRecordsWritten");
            if (written.isDefined()
                    && stage.accumulables().contains(written.get().id())) {
                return plan;
            }
        }
        for (SparkPlan input : Plans.inputs(plan)) {
            SparkPlan found = seen.add(input) ? find(input, stage, seen) : null;
            if (found != null) {
                return found;
            }
        }
        return null;
    }
}
