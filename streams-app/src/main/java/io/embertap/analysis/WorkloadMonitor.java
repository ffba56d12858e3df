package io.embertap.analysis;

import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.finding.Verdict;
import io.embertap.tuning.history.Regression;
import io.embertap.tuning.history.RunCosts;
import io.embertap.tuning.history.WorkloadHistory;
import java.time.Duration;
import java.util.List;

/** Keeps the history of one partition's workloads, and compares each finished run with it. */
public final class WorkloadMonitor {
    private static final Table<WorkloadHistory> WORKLOAD = new Table<>("workload", WorkloadHistory.class);
    private static final int MAX_WORKLOADS = 20_000;

    /** Long enough to give a monthly job a history. */
    private static final long RETENTION_MS = Duration.ofDays(35).toMillis();

    private static final long FIRING_MS = Duration.ofDays(1).toMillis();

    private final Steps steps;
    private final AnalysisSettings settings;
    private final Histories<WorkloadHistory> histories =
            new Histories<>(WORKLOAD, history -> history.lastSeenAt, MAX_WORKLOADS, RETENTION_MS);

    public WorkloadMonitor(Steps steps, AnalysisSettings settings) {
        this.steps = steps;
        this.settings = settings;
    }

    public void accept(RunCosts run, long now) {
        steps.call((rows, outcome) -> {
            WorkloadHistory history = histories.edit(rows, run.historyKey(), WorkloadHistory::new, now);
            history.lastSeenAt = now;
            List<RunCosts> earlier = history.add(run);
            // An old run that is replayed late must not end the finding about a newer one.
            if (history.runs.get(history.runs.size() - 1).equals(run)) {
                List<Verdict> verdicts = Regression.judge(run, earlier).stream().toList();
                ledger(rows, run.historyKey()).reconcile(verdicts, now, outcome);
                verdicts.forEach(
                        verdict -> new Timer(now + FIRING_MS, Timer.Kind.JUDGE_RUN, run.historyKey()).set(rows));
            }
            return true;
        });
    }

    public void expire(long now) {
        for (Timer timer : Timer.takeDue(steps.store(), now)) {
            steps.attempt((rows, outcome) -> {
                FindingLedger ledger = ledger(rows, timer.subject());
                if (timer.kind() == Timer.Kind.EXPIRE_FINDING) {
                    outcome.expiredFindingIds.add(timer.subject());
                } else if (timer.kind() == Timer.Kind.EXPIRE_RESULT) {
                    histories.expireIfUnused(rows, timer.subject(), now);
                } else if (ledger.firing().stream().allMatch(finding -> finding.firedAt() + FIRING_MS <= now)) {
                    ledger.reconcile(List.of(), now, outcome);
                }
            });
        }
    }

    private FindingLedger ledger(Transaction rows, String key) {
        return new FindingLedger(rows, key, settings.findingRetentionMs());
    }
}
