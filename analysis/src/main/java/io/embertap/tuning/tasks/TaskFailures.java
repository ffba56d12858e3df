package io.embertap.tuning.tasks;

import io.embertap.driver.app.FindingType;
import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.profile.Failures;
import io.embertap.profile.TaskTotals;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;
import java.util.Comparator;

/** Points at work that retries hide. */
public final class TaskFailures implements TuningRule {
    private static final long MIN_FAILED = 20;
    private static final double MIN_SHARE = 0.1;

    @Override
    public void judge(TunedRun run, Advice advice) {
        TaskTotals totals = run.profile.run().totals;
        long ended = totals.failed + totals.succeeded;
        // Running out of memory has advice of its own.
        if (totals.failed >= Math.max(MIN_FAILED, MIN_SHARE * ended) && run.faults.none()) {
            run.profile.failures().byCause.values().stream()
                    .max(Comparator.comparingLong(Failures.Group::count))
                    .ifPresent(
                            commonest -> advice.report(
                                    FindingType.TASK_FAILURES,
                                    Words.percent(totals.failed, ended) + " of task attempts failed, most often of "
                                            + commonest.cause() + ".",
                                    new Evidence()
                                            .with("failedTasks", totals.failed)
                                            .with("endedTasks", ended)
                                            .with("cause", commonest.cause())
                                            .with("stageId", commonest.stageId()),
                                    "Each failure is work done twice, and four of one task fail its job. Start from the app's first failure."));
        }
    }
}
