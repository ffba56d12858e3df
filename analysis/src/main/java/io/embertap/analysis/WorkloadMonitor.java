package io.embertap.analysis;

import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.finding.Finding;
import io.embertap.finding.Verdict;
import io.embertap.tuning.history.Regression;
import io.embertap.tuning.history.RunCosts;
import io.embertap.tuning.history.WorkloadHistory;
import java.time.Duration;
import java.util.List;

/** Keeps the history of one partition's workloads, and compares each finished run with it. */
public final class WorkloadMonitor implements HistoryMonitor<RunCosts> {
    private static final Table<WorkloadHistory> WORKLOAD = new Table<>("workload", WorkloadHistory.class);
    private static final int MAX_WORKLOADS = 20_000;

    /** Long enough to give a monthly job a history. */
    private static final long RETENTION_MS = Duration.ofDays(35).toMillis();

    private static final long FIRING_MS = Duration.ofDays(1).toMillis();

    private final TransactionRunner transactions;
    private final AnalysisSettings settings;
    private final Histories<WorkloadHistory> histories;

    public WorkloadMonitor(TransactionRunner transactions, AnalysisSettings settings) {
        this.transactions = transactions;
        this.settings = settings;
        histories = new Histories<>(
                transactions.store(), WORKLOAD, history -> history.lastSeenAt, MAX_WORKLOADS, RETENTION_MS);
    }

    @Override
    public void accept(RunCosts run, long now) {
        transactions.call((rows, outcome) -> {
            WorkloadHistory history = histories.edit(rows, run.historyKey(), WorkloadHistory::new, now);
            history.lastSeenAt = now;
            List<RunCosts> earlier = history.add(run);
            // An old run that is replayed late must not end the finding about a newer one.
            if (history.runs.get(history.runs.size() - 1).equals(run)) {
                // A slow run must not excuse the next. Once too few others are left, slow has become usual.
                List<RunCosts> slow = history.slowStreak(earlier);
                boolean accepted = earlier.size() - slow.size() < Regression.MIN_RUNS;
                List<RunCosts> usual = accepted ? earlier : earlier.subList(0, earlier.size() - slow.size());
                List<Verdict> verdicts =
                        Regression.judge(
                                        run,
                                        usual,
                                        slow.stream().map(RunCosts::member).toList())
                                .stream()
                                .toList();
                Finding.Resolution why = accepted ? Finding.Resolution.EXPIRED : Finding.Resolution.CLEARED;
                ledger(rows, run.historyKey()).reconcile(verdicts, over -> why, now, outcome);
                if (!verdicts.isEmpty()) {
                    history.regressed(run, now);
                    new Timer(now + FIRING_MS, Timer.Kind.JUDGE_RUN, run.historyKey()).set(rows);
                }
            }
            return true;
        });
    }

    @Override
    public void expire(long now) {
        for (Timer timer : Timer.takeDue(transactions.store(), now)) {
            transactions.attempt((rows, outcome) -> {
                FindingLedger ledger = ledger(rows, timer.subject());
                if (timer.kind() == Timer.Kind.EXPIRE_FINDING) {
                    outcome.expiredFindingIds.add(timer.subject());
                } else if (timer.kind() == Timer.Kind.EXPIRE_RESULT) {
                    histories.expireIfUnused(rows, timer.subject(), now);
                } else {
                    WorkloadHistory history = rows.get(WORKLOAD, timer.subject());
                    if (history == null || history.regressedAt + FIRING_MS <= now) {
                        ledger.resolveAll(Finding.Resolution.EXPIRED, now, outcome);
                    }
                }
            });
        }
    }

    private FindingLedger ledger(Transaction rows, String key) {
        return new FindingLedger(rows, key, settings.findingRetentionMs());
    }
}
