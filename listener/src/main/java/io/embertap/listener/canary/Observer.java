package io.embertap.listener.canary;

import io.embertap.listener.result.PendingResults;
import io.embertap.listener.seal.Seal;
import io.embertap.listener.seal.SealTallies;
import io.embertap.listener.shuffle.DigestAccumulator;
import io.embertap.listener.support.Log;
import io.embertap.protocol.Event;
import io.embertap.protocol.QueryResult;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.TaskKilled;
import org.apache.spark.executor.ShuffleReadMetrics;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;

/** The canary's own listener. For the trials it stands in for Embertap's, and keeps what that would have published. */
final class Observer extends SparkListener {
    private final TaggedWork canary;
    private final TaggedWork trials;
    private final SealTallies seals = new SealTallies(this::keep);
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
        read(event);
    }

    @Override
    public void onStageSubmitted(SparkListenerStageSubmitted event) {
        read(event);
    }

    @Override
    public void onStageCompleted(SparkListenerStageCompleted event) {
        read(event);
    }

    @Override
    public void onTaskEnd(SparkListenerTaskEnd event) {
        read(event);
    }

    @Override
    public void onOtherEvent(SparkListenerEvent event) {
        read(event);
    }

    /** An error here would stop Spark, which may not be ours. */
    private synchronized void read(SparkListenerEvent event) {
        try {
            if (canary.owns(event) && event instanceof SparkListenerTaskEnd) {
                count((SparkListenerTaskEnd) event);
            }
            if (trials.owns(event)) {
                passToChecks(event);
            }
        } catch (Throwable fault) {
            observed.fault = Log.describe(fault);
        }
    }

    private void count(SparkListenerTaskEnd task) {
        if (succeeded(task)) {
            ShuffleReadMetrics read = task.taskMetrics().shuffleReadMetrics();
            observed.rowsRead += read.recordsRead();
            observed.bytesRead += read.totalBytesRead();
            observed.executors.add(task.taskInfo().executorId());
            observed.hosts.add(task.taskInfo().host());
        } else if (task.reason() instanceof TaskFailedReason && !(task.reason() instanceof TaskKilled)) {
            observed.failedTasks++;
            if (((TaskFailedReason) task.reason()).toErrorString().contains(Seal.MARKER)) {
                observed.brokenSeals++;
            }
        }
    }

    private void passToChecks(SparkListenerEvent event) {
        if (event instanceof SparkListenerStageSubmitted) {
            SparkListenerStageSubmitted stage = (SparkListenerStageSubmitted) event;
            String sqlId = stage.properties().getProperty(SQLExecution.EXECUTION_ID_KEY());
            seals.stageSubmitted(stage.stageInfo().stageId(), sqlId == null ? null : Long.valueOf(sqlId));
        } else if (event instanceof SparkListenerStageCompleted) {
            seals.stageCompleted(((SparkListenerStageCompleted) event).stageInfo());
        } else if (event instanceof SparkListenerTaskEnd && succeeded((SparkListenerTaskEnd) event)) {
            DigestAccumulator.collect(((SparkListenerTaskEnd) event).taskMetrics(), this::keep);
            seals.taskSucceeded((SparkListenerTaskEnd) event);
        } else if (event instanceof SparkListenerSQLExecutionEnd) {
            long sqlId = ((SparkListenerSQLExecutionEnd) event).executionId();
            QueryResult result = PendingResults.take(sqlId);
            if (result != null) {
                keep(result);
            }
            seals.executionEnded(sqlId, event);
        }
    }

    private void keep(Event event) {
        observed.events.add(event);
    }

    private static boolean succeeded(SparkListenerTaskEnd task) {
        return !(task.reason() instanceof TaskFailedReason) && task.taskMetrics() != null;
    }
}
