package io.embertap.analysis.aggregate;

import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.driver.cause.FailureCause;
import io.embertap.profile.ErrorText;
import io.embertap.profile.Errors;
import io.embertap.profile.JobProfile;
import io.embertap.profile.RunProfile;
import io.embertap.profile.SqlProfile;
import io.embertap.profile.Status;
import io.embertap.protocol.ExecutorRemoved;
import io.embertap.protocol.JobEnd;
import io.embertap.protocol.SqlEnd;
import io.embertap.protocol.StageEnd;
import io.embertap.protocol.StreamEnd;
import io.embertap.protocol.TaskFailure;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps a run's errors, and what became of the work that met them. A run without any has no such row. */
final class ErrorAggregator {
    /** What an executor does not survive. */
    private static final Set<String> FATAL = Set.of("java.lang.OutOfMemoryError", "java.lang.StackOverflowError");

    private final Transaction rows;
    private final RunProfile run;
    private final StoredProfile profile;

    ErrorAggregator(Transaction rows, RunProfile run) {
        this.rows = rows;
        this.run = run;
        profile = new StoredProfile(rows, run);
    }

    void task(TaskFailure failure) {
        Errors.Incident task = incident(failure);
        task.wastedMs = Math.max(0, failure.durationMs);
        boolean lost = failure.cause.equals("ExecutorLostFailure");
        // An executor on its way down fails its other tasks in all kinds of ways.
        boolean dying = task.kind() == FailureCause.EXECUTOR_LOST
                || (task.kind() == FailureCause.UNKNOWN
                        && !failure.executorId.equals("driver")
                        && profile.errors().deaths.containsKey(failure.executorId));
        task.suspectId = lost || dying || failure.cause.equals("Resubmitted") ? failure.executorId : failure.serverId;
        if (lost || FATAL.contains(failure.cause) || task.kind() == FailureCause.EXECUTOR_HEAP) {
            edit().executorDied(failure.executorId, incident(failure));
        }
        edit().taskFailed(task);
    }

    void executor(ExecutorRemoved removed) {
        Errors.Incident death = Errors.Incident.of(removed.failureCause, removed.reason, removed.time);
        // Most executors are simply released.
        if (death.kind() != FailureCause.UNKNOWN) {
            death.executorId = removed.executorId;
            edit().executorDied(removed.executorId, death);
        }
    }

    void stage(StageEnd end) {
        if (end.failed) {
            edit().failedStageId = end.stageId;
        } else if (profile.errors().hasFailedTasks(end.stageId)) {
            edit().stageSucceeded(end.stageId);
        }
    }

    void job(JobEnd end) {
        JobProfile job = run.hasErrors || end.failed
                ? rows.get(RunTables.JOB, run.runId + "/" + Table.sortable(end.jobId))
                : null;
        if (!end.failed) {
            succeeded(job == null ? null : job.submissionTime);
            return;
        }
        Errors errors = edit();
        Errors.Incident failure = Errors.Incident.of(end.failureCause, end.error, end.time);
        failure.jobId = end.jobId;
        failure.sqlId = job == null ? null : job.sqlId;
        failure.stageId = job == null || job.stageIds.contains(errors.failedStageId) ? errors.failedStageId : null;
        if (failure.kind() == FailureCause.STOPPED) {
            // A query that has its result leaves behind the jobs that it no longer needs.
            SqlProfile query = failure.sqlId == null ? null : profile.sqlExecution(failure.sqlId);
            boolean unwanted = query != null
                    && query.completionTime != null
                    && query.completionTime < end.time
                    && query.status != Status.FAILED;
            errors.cutShort = unwanted ? errors.cutShort : failure;
        } else if (failure.kind() != FailureCause.CANCELLED || failure.sqlId == null) {
            // Queries cancel their own jobs too, and their end says whether that was a failure.
            errors.workFailed(failure);
        }
    }

    void query(SqlEnd end) {
        SqlProfile query = run.hasErrors || Boolean.TRUE.equals(end.failed) ? profile.sqlExecution(end.sqlId) : null;
        if (Boolean.FALSE.equals(end.failed)) {
            succeeded(query == null ? null : query.submissionTime);
        } else if (Boolean.TRUE.equals(end.failed)) {
            Errors.Incident failure = Errors.Incident.of(end.failureCause, end.error, end.time);
            failure.sqlId = end.sqlId;
            Errors.Incident part = profile.errors().lastWork();
            boolean repeats = part != null
                    && query != null
                    && part.time >= query.submissionTime
                    && (failure.cause.equals(part.cause) || failure.sqlId.equals(part.sqlId));
            // Stopping a stream cancels the batch that it is in.
            boolean stopped = failure.kind() == FailureCause.STOPPED
                    || (failure.kind() == FailureCause.CANCELLED && run.streamEvents > 0);
            if (!repeats && !stopped) {
                edit().workFailed(failure);
            }
        }
    }

    void stream(StreamEnd end) {
        if (!end.failed) {
            return;
        }
        Errors errors = edit();
        Errors.Incident failure = Errors.Incident.of(end.failureCause, end.error, run.appTime);
        Errors.Incident batch = errors.lastWork();
        failure.streamId = end.queryId;
        if (batch != null && batch.streamId == null && !errors.wasPassed(batch)) {
            if (batch.cause.equals(failure.cause) || failure.kind() == FailureCause.UNKNOWN) {
                batch.streamId = end.queryId;
                batch.error = new ErrorText(batch.error).location() == null && batch.cause.equals(failure.cause)
                        ? end.error
                        : batch.error;
                return;
            }
        }
        // It also fails as its context stops.
        if (failure.kind() != FailureCause.STOPPED && failure.kind() != FailureCause.CANCELLED) {
            errors.workFailed(failure);
        }
    }

    private void succeeded(@Nullable Long startTime) {
        Errors errors = profile.errors();
        Errors.Incident last = errors.lastWork();
        if (startTime != null && last != null && !errors.wasPassed(last)) {
            edit().succeededSince = Math.max(errors.succeededSince, startTime);
        }
    }

    private Errors.Incident incident(TaskFailure failure) {
        Errors.Incident task = Errors.Incident.of(failure.failureCause, failure.message, run.appTime);
        task.stageId = failure.stageId;
        task.executorId = failure.executorId;
        return task;
    }

    private Errors edit() {
        run.hasErrors = true;
        run.changedSinceAdvice = true;
        return rows.edit(RunTables.ERRORS, run.runId, Errors::new);
    }
}
