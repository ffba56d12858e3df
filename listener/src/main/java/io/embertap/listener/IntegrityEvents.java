package io.embertap.listener;

import io.embertap.driver.app.CheckStates;
import io.embertap.listener.plan.ShuffleOrigins;
import io.embertap.listener.result.PendingResults;
import io.embertap.listener.support.BoundedMap;
import io.embertap.protocol.AppInfo;
import io.embertap.protocol.Event;
import io.embertap.protocol.QueryResult;
import io.embertap.protocol.ResultGap;
import io.embertap.protocol.SqlEnd;
import io.embertap.protocol.StageStart;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.StageInfo;
import org.jspecify.annotations.Nullable;

/** Reports the plans behind shuffles and the results of queries. It loads no class of Spark SQL in an app without it. */
final class IntegrityEvents {
    private final Consumer<Event> sink;
    private final boolean checksResults;

    /** The executions that ran a job, and so are queries, with the reason to give if no digest comes. */
    private final Map<Long, String> queries = new BoundedMap<>();

    private @Nullable ShuffleOrigins origins;

    IntegrityEvents(AppInfo app, Consumer<Event> sink) {
        this.sink = sink;
        checksResults = app.resultCheck.equals(CheckStates.ON);
        PendingResults.listen();
    }

    void stageSubmitted(StageStart stage, @Nullable Properties properties) {
        if (checksResults && stage.sqlId != null) {
            boolean streaming = properties != null && properties.getProperty(PendingResults.STREAM_PROPERTY) != null;
            queries.put(stage.sqlId, streaming ? ResultGap.STREAMING : ResultGap.NOT_TAPPED);
        }
    }

    void stageCompleted(long sqlId, StageInfo stage) {
        if (stage.shuffleDepId().isDefined()) {
            if (origins == null) {
                origins = new ShuffleOrigins(sink);
            }
            origins.stageCompleted(sqlId, stage);
        }
    }

    void executionEnded(SqlEnd end, SparkListenerEvent event) {
        String gap = queries.remove(end.sqlId);
        QueryResult result = PendingResults.take(end.sqlId);
        if (result == null && gap != null) {
            result = PendingResults.unchecked(gap);
        }
        if (result != null && !Boolean.TRUE.equals(end.failed)) {
            result.sqlId = end.sqlId;
            result.time = end.time;
            sink.accept(result);
        }
        if (origins != null) {
            origins.executionEnded(end.sqlId, event);
        }
    }
}
