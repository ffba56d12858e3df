package io.embertap.listener.canary;

import io.embertap.listener.support.Reflect;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Properties;
import java.util.Set;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ui.SparkListenerDriverAccumUpdates;
import org.apache.spark.sql.execution.ui.SparkListenerSQLAdaptiveExecutionUpdate;
import org.apache.spark.sql.execution.ui.SparkListenerSQLAdaptiveSQLMetricUpdates;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.jspecify.annotations.Nullable;

/** Picks out the events of the work that has one job tag. Only a start names its tags, so it remembers the ids. */
final class TaggedWork {
    private final String tag;
    private final Set<Long> executions = new HashSet<>();
    private final Set<Integer> jobs = new HashSet<>();
    private final Set<Integer> stages = new HashSet<>();

    TaggedWork(String tag) {
        this.tag = tag;
    }

    /** Takes events in their order. An event may be shown more than once. */
    synchronized boolean owns(Object event) {
        if (event instanceof SparkListenerJobStart) {
            SparkListenerJobStart job = (SparkListenerJobStart) event;
            if (claims(job.properties())) {
                jobs.add(job.jobId());
                stages.addAll(Reflect.list(job, "stageIds", Integer.class));
            }
            return jobs.contains(job.jobId());
        } else if (event instanceof SparkListenerJobEnd) {
            return jobs.contains(((SparkListenerJobEnd) event).jobId());
        } else if (event instanceof SparkListenerStageSubmitted) {
            SparkListenerStageSubmitted stage = (SparkListenerStageSubmitted) event;
            // Spark's bus may have dropped the job's start.
            if (claims(stage.properties())) {
                stages.add(stage.stageInfo().stageId());
            }
            return stages.contains(stage.stageInfo().stageId());
        } else if (event instanceof SparkListenerStageCompleted) {
            return stages.contains(
                    ((SparkListenerStageCompleted) event).stageInfo().stageId());
        } else if (event instanceof SparkListenerTaskStart) {
            return stages.contains(((SparkListenerTaskStart) event).stageId());
        } else if (event instanceof SparkListenerTaskEnd) {
            return stages.contains(((SparkListenerTaskEnd) event).stageId());
        }
        return ownsSql(event);
    }

    private boolean ownsSql(Object event) {
        if (event instanceof SparkListenerSQLExecutionStart) {
            SparkListenerSQLExecutionStart start = (SparkListenerSQLExecutionStart) event;
            if (start.jobTags().contains(tag)) {
                executions.add(start.executionId());
            }
            return executions.contains(start.executionId());
        }
        return (event instanceof SparkListenerSQLExecutionEnd
                        || event instanceof SparkListenerSQLAdaptiveExecutionUpdate
                        || event instanceof SparkListenerSQLAdaptiveSQLMetricUpdates
                        || event instanceof SparkListenerDriverAccumUpdates)
                && executions.contains((Long) Reflect.call(event, "executionId"));
    }

    private boolean claims(@Nullable Properties properties) {
        if (properties == null
                || !Arrays.asList(properties.getProperty("spark.job.tags", "").split(",", -1))
                        .contains(tag)) {
            return false;
        }
        String execution = properties.getProperty(SQLExecution.EXECUTION_ID_KEY());
        if (execution != null) {
            executions.add(Long.valueOf(execution));
        }
        return true;
    }
}
