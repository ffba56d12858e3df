package io.embertap.analysis.aggregate;

import io.embertap.analysis.store.Transaction;
import io.embertap.driver.cause.FailureCause;
import io.embertap.profile.RunProfile;
import io.embertap.profile.SealChecks;
import io.embertap.profile.ShuffleChecks;
import io.embertap.protocol.CanaryFault;
import io.embertap.protocol.JobEnd;
import io.embertap.protocol.RowCountMismatch;
import io.embertap.protocol.SealGap;
import io.embertap.protocol.SealReport;
import io.embertap.protocol.StageEnd;
import io.embertap.protocol.TaskFailure;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows what the seal and the canary say of a run's shuffles. */
final class SealAggregator {
    private static final int MAX_UNFINISHED_STAGES = 1000;

    private final Transaction rows;
    private final RunProfile run;
    private final ExecutorAggregator executors;

    SealAggregator(Transaction rows, RunProfile run, ExecutorAggregator executors) {
        this.rows = rows;
        this.run = run;
        this.executors = executors;
    }

    void report(SealReport report) {
        SealChecks seal = seal();
        seal.exchanges += report.sealed;
        seal.reads += report.reads;
        seal.readsCounted += report.readsCounted;
        report.unsealed.forEach(
                gap -> seal.unsealed.merge(SealGap.ALL.contains(gap) ? gap : SealGap.UNSUPPORTED, 1L, Long::sum));
    }

    void miscount(RowCountMismatch counts) {
        seal().miscountedReads++;
        found(seal().miscounts, counts);
    }

    void taskFailed(TaskFailure task) {
        if (isBroken(task.failureCause)) {
            SealChecks seal = seal();
            seal.brokenTasks++;
            if (seal.unfinishedStages.size() < MAX_UNFINISHED_STAGES) {
                seal.unfinishedStages.add(task.stageId);
            }
            found(
                    seal.broken,
                    new SealChecks.BrokenTask(
                            task.stageId,
                            task.stageAttemptId,
                            task.taskId,
                            new ShuffleChecks.Place(task.executorId, executors.hostOf(task.executorId))));
        }
    }

    void stageEnded(StageEnd end) {
        ShuffleChecks known = rows.get(RunTables.SHUFFLE_CHECKS, run.runId);
        if (!end.failed && known != null && known.seal != null && known.seal.unfinishedStages.contains(end.stageId)) {
            seal().unfinishedStages.remove(end.stageId);
        }
    }

    void jobEnded(JobEnd end) {
        if (isBroken(end.failureCause)) {
            seal().failedJob = true;
            checks().hold.renew();
        }
    }

    void canary(CanaryFault fault) {
        ShuffleChecks checks = checks();
        if (checks.canaryFaults == null) {
            checks.canaryFaults = new ArrayList<>();
        }
        found(checks.canaryFaults, fault);
    }

    private <T> void found(List<T> first, T damage) {
        checks().hold.renew();
        if (first.size() < ShuffleChecks.MAX_MISMATCHES) {
            first.add(damage);
        }
    }

    private static boolean isBroken(@Nullable String cause) {
        return FailureCause.SEAL_BROKEN.id().equals(cause);
    }

    private SealChecks seal() {
        ShuffleChecks checks = checks();
        if (checks.seal == null) {
            checks.seal = new SealChecks();
        }
        return checks.seal;
    }

    private ShuffleChecks checks() {
        return rows.edit(RunTables.SHUFFLE_CHECKS, run.runId, ShuffleChecks::new);
    }
}
