package io.embertap.listener.send;

import io.embertap.protocol.Event;
import io.embertap.protocol.ExecutorMemory;
import io.embertap.protocol.ExecutorRemoved;
import io.embertap.protocol.GpuSample;
import io.embertap.protocol.JobEnd;
import io.embertap.protocol.JobStart;
import io.embertap.protocol.QueryResult;
import io.embertap.protocol.ResultColumns;
import io.embertap.protocol.ResultDigest;
import io.embertap.protocol.ShuffleOrigin;
import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import io.embertap.protocol.SqlCosts;
import io.embertap.protocol.SqlEnd;
import io.embertap.protocol.SqlStart;
import io.embertap.protocol.StackSamples;
import io.embertap.protocol.StageEnd;
import io.embertap.protocol.StageStart;
import io.embertap.protocol.StreamEnd;
import io.embertap.protocol.TaskFailure;
import org.jspecify.annotations.Nullable;

/** Estimates the heap that an event holds on to, without serialising it. */
final class EventWeights {
    private static final int EVENT = 160;
    private static final int ELEMENT = 80;
    private static final int BOXED_ID = 24;

    private EventWeights() {}

    static long of(Event event) {
        return EVENT + contents(event);
    }

    private static long contents(Event event) {
        if (event instanceof ShuffleWrite) {
            return 16L * ((ShuffleWrite) event).cells();
        } else if (event instanceof ShuffleRead) {
            return 8L * ((ShuffleRead) event).mapIdRanges.length;
        } else if (event instanceof QueryResult && ((QueryResult) event).columns != null) {
            return 16L * ResultDigest.BUCKETS + 2L * ResultColumns.MAX_LISTED * EVENT;
        } else if (event instanceof QueryResult || event instanceof ShuffleOrigin) {
            return 16L * ResultDigest.BUCKETS;
        } else if (event instanceof SqlCosts) {
            SqlCosts costs = (SqlCosts) event;
            return (long) EVENT * (costs.operators.size() + 2L * costs.joins.size() + costs.cpuFallbacks.size())
                    + costs.plan.stream()
                            .mapToLong(
                                    node -> 2L * EVENT + text(node.location) + (long) BOXED_ID * node.stageIds.size())
                            .sum()
                    + costs.dataSources.stream()
                            .mapToLong(source -> EVENT + text(source.location))
                            .sum();
        } else if (event instanceof GpuSample) {
            return 3L * EVENT + (long) BOXED_ID * ((GpuSample) event).stages.size();
        } else if (event instanceof StackSamples) {
            StackSamples stacks = (StackSamples) event;
            return 16L * stacks.depths.length
                    + stacks.frames.stream().mapToLong(EventWeights::text).sum();
        } else if (event instanceof TaskFailure) {
            return text(((TaskFailure) event).message);
        } else if (event instanceof ExecutorMemory) {
            return (long) ELEMENT * ((ExecutorMemory) event).peaks.size();
        } else if (event instanceof ExecutorRemoved) {
            return text(((ExecutorRemoved) event).reason);
        } else if (event instanceof JobStart) {
            JobStart job = (JobStart) event;
            return text(job.description) + (long) BOXED_ID * job.stageIds.size();
        } else if (event instanceof JobEnd) {
            return text(((JobEnd) event).error);
        } else if (event instanceof StageStart) {
            StageStart stage = (StageStart) event;
            return text(stage.name) + (long) BOXED_ID * stage.parentIds.size() + (long) ELEMENT * stage.parts.size();
        } else if (event instanceof StageEnd) {
            return text(((StageEnd) event).error);
        } else if (event instanceof SqlStart) {
            SqlStart sql = (SqlStart) event;
            long weight = text(sql.description) + text(sql.callSite) + (long) ELEMENT * sql.settings.size();
            for (SqlStart.Operator operator : sql.plan) {
                weight += text(operator.name) + text(operator.detail);
            }
            return weight;
        } else if (event instanceof SqlEnd) {
            return text(((SqlEnd) event).error);
        }
        return event instanceof StreamEnd ? text(((StreamEnd) event).error) : ELEMENT;
    }

    private static long text(@Nullable String text) {
        return text == null ? 0 : ELEMENT + 2L * text.length();
    }
}
