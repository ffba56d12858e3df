package io.embertap.listener.canary;

import io.embertap.listener.result.PendingResults;
import io.embertap.listener.shuffle.DigestAccumulator;
import io.embertap.protocol.QueryResult;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.TaskKilled;
import org.apache.spark.executor.ShuffleReadMetrics;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;

/** The canary's own listener. For the trials it stands in for Embertap's, which never sees them. */
final class Observer extends SparkListener {
    private final TaggedWork canary;
    private final TaggedWork trials;
    private Observed observed = new Observed();

    Observer(TaggedWork canary, TaggedWork trials) {
        this.canary = canary;
        this.trials = trials;
    }

    /** Returns what has come since the last call. */
    synchronized Observed take() {
        Observed taken = observed;
        observed = new Observed();
        return taken;
    }

    @Override
    public void onJobStart(SparkListenerJobStart event) {
        learn(event);
    }

    @Override
    public void onStageSubmitted(SparkListenerStageSubmitted event) {
        learn(event);
    }

    @Override
    public synchronized void onTaskEnd(SparkListenerTaskEnd event) {
        if (!canary.owns(event) || event.reason() instanceof TaskKilled) {
            return;
        }
        if (event.reason() instanceof TaskFailedReason) {
            observed.failedTasks++;
            if (((TaskFailedReason) event.reason()).toErrorString().contains(SealTrial.MARKER)) {
                observed.brokenSeals++;
            }
        } else if (event.taskMetrics() != null) {
            ShuffleReadMetrics read = event.taskMetrics().shuffleReadMetrics();
            observed.rowsRead += read.recordsRead();
            observed.bytesRead += read.totalBytesRead();
            observed.executors.add(event.taskInfo().executorId());
            observed.hosts.add(event.taskInfo().host());
            if (trials.owns(event)) {
                DigestAccumulator.collect(event.taskMetrics(), observed.digests::add);
            }
        }
    }

    @Override
    public synchronized void onOtherEvent(SparkListenerEvent event) {
        if (trials.owns(event) && event instanceof SparkListenerSQLExecutionEnd) {
            QueryResult result = PendingResults.take(((SparkListenerSQLExecutionEnd) event).executionId());
            if (result != null) {
                observed.results.add(result);
            }
        }
    }

    private void learn(SparkListenerEvent start) {
        canary.owns(start);
        trials.owns(start);
    }
}
