package io.embertap.listener;

import io.embertap.driver.text.Traces;
import io.embertap.protocol.Event;
import io.embertap.protocol.StreamEnd;
import io.embertap.protocol.StreamProgress;
import io.embertap.protocol.StreamStart;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.streaming.SourceProgress;
import org.apache.spark.sql.streaming.StateOperatorProgress;
import org.apache.spark.sql.streaming.StreamingQueryListener.QueryProgressEvent;
import org.apache.spark.sql.streaming.StreamingQueryListener.QueryStartedEvent;
import org.apache.spark.sql.streaming.StreamingQueryListener.QueryTerminatedEvent;
import org.apache.spark.sql.streaming.StreamingQueryProgress;
import org.jspecify.annotations.Nullable;

/** Copies the life and progress of structured streaming queries. Sources, sinks and offsets stay in the driver. */
final class StreamingEvents {
    private StreamingEvents() {}

    static @Nullable Event copy(SparkListenerEvent event) {
        if (event instanceof QueryStartedEvent) {
            StreamStart start = new StreamStart();
            start.queryId = ((QueryStartedEvent) event).id().toString();
            start.name = LifecycleEvents.cut(((QueryStartedEvent) event).name());
            return start;
        } else if (event instanceof QueryTerminatedEvent) {
            QueryTerminatedEvent terminated = (QueryTerminatedEvent) event;
            StreamEnd end = new StreamEnd();
            end.queryId = terminated.id().toString();
            end.failed = terminated.exception().isDefined();
            end.error = Traces.shortenOrNull(LifecycleEvents.orNull(terminated.exception()));
            return end;
        }
        return event instanceof QueryProgressEvent ? progress(((QueryProgressEvent) event).progress()) : null;
    }

    private static StreamProgress progress(StreamingQueryProgress from) {
        StreamProgress progress = new StreamProgress();
        progress.queryId = from.id().toString();
        progress.time = epochMillis(from.timestamp());
        progress.batchId = from.batchId();
        progress.inputRows = from.numInputRows();
        progress.durationMs = from.batchDuration();
        progress.inputRowsPerSecond = finite(from.inputRowsPerSecond());
        progress.processedRowsPerSecond = finite(from.processedRowsPerSecond());
        progress.watermark = epochMillis(from.eventTime().get("watermark"));
        for (StateOperatorProgress state : from.stateOperators()) {
            progress.stateRows += state.numRowsTotal();
            progress.stateBytes += state.memoryUsedBytes();
        }
        for (SourceProgress source : from.sources()) {
            progress.addBacklog(source.metrics()::get);
            progress.addEndpoint(source.description());
        }
        progress.addEndpoint(from.sink().description());
        return progress;
    }

    private static @Nullable Double finite(double rate) {
        return Double.isFinite(rate) ? rate : null;
    }

    private static @Nullable Long epochMillis(@Nullable String timestamp) {
        try {
            return timestamp == null ? null : Instant.parse(timestamp).toEpochMilli();
        } catch (DateTimeParseException outOfRange) {
            return null;
        }
    }
}
