package io.embertap.analysis.aggregate;

import io.embertap.analysis.store.Transaction;
import io.embertap.profile.Failures;
import io.embertap.profile.MemoryFaults;
import io.embertap.profile.RunProfile;
import io.embertap.profile.StageProfile;
import io.embertap.protocol.ExecutorRemoved;
import io.embertap.protocol.JobEnd;
import io.embertap.protocol.MemoryFault;
import io.embertap.protocol.SqlEnd;
import io.embertap.protocol.TaskFailure;

/** Keeps what a run's tasks, executors and jobs failed of. */
final class FaultAggregator {
    private final Transaction rows;
    private final RunProfile run;
    private final StageAggregator stages;
    private final ExecutorAggregator executors;

    FaultAggregator(Transaction rows, RunProfile run, StageAggregator stages, ExecutorAggregator executors) {
        this.stages = stages;
        this.executors = executors;
        this.rows = rows;
        this.run = run;
    }

    void task(TaskFailure failure) {
        rows.edit(RunTables.FAILURES, run.runId, Failures::new).add(failure);
        MemoryFault.named(failure.memoryFault).ifPresent(kind -> {
            StageProfile stage = stages.find(failure.stageId, failure.stageAttemptId);
            note(kind).addTask(failure.stageId, stage == null ? 0 : stage.resourceProfileId);
        });
    }

    void executor(ExecutorRemoved removed) {
        MemoryFault.named(removed.memoryFault)
                .ifPresent(kind -> note(kind).addExecutor(executors.profileOf(removed.executorId)));
    }

    void job(JobEnd end) {
        MemoryFault.named(end.memoryFault).ifPresent(this::note);
    }

    void query(SqlEnd end) {
        MemoryFault.named(end.memoryFault).ifPresent(this::note);
    }

    private MemoryFaults.Fault note(MemoryFault kind) {
        run.changedSinceAdvice = true;
        return rows.edit(RunTables.MEMORY_FAULTS, run.runId, MemoryFaults::new).note(kind);
    }
}
