package io.embertap.analysis;

import static java.util.Objects.requireNonNullElse;

import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.driver.app.FindingType;
import io.embertap.finding.AffectedApp;
import io.embertap.finding.Finding;
import io.embertap.finding.Verdict;
import io.embertap.tuning.history.OutputCollapse;
import io.embertap.tuning.history.Regression;
import io.embertap.tuning.history.RunCosts;
import io.embertap.tuning.history.WorkloadHistory;
import io.embertap.tuning.loop.Observation;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Keeps the history of one partition's workloads, and compares each finished run with it. */
public final class WorkloadMonitor {
    private static final Table<WorkloadHistory> WORKLOAD = new Table<>("workload", WorkloadHistory.class);
    private static final int MAX_WORKLOADS = 20_000;

    /** Long enough to give a monthly job a history. */
    private static final long RETENTION_MS = Duration.ofDays(35).toMillis();

    private static final long FIRING_MS = Duration.ofDays(1).toMillis();

    private final TransactionRunner transactions;
    private final AnalysisSettings settings;
    private final Histories<WorkloadHistory> histories;
    private final TuningLedger tuning;

    public WorkloadMonitor(TransactionRunner transactions, AnalysisSettings settings) {
        this.transactions = transactions;
        this.settings = settings;
        tuning = new TuningLedger(transactions, settings.tuning());
        histories = new Histories<>(
                transactions.store(), WORKLOAD, history -> history.lastSeenAt, MAX_WORKLOADS, RETENTION_MS);
    }

    public void accept(Observation run, long now) {
        tuning.accept(run, now);
    }

    public void accept(RunCosts run, long now) {
        transactions.call((rows, outcome) -> {
            if (run.sentWorkload() == null) {
                add(rows, run, now, outcome);
            } else {
                passOn(rows, run, outcome);
            }
            return true;
        });
    }

    /** Format version 1 kept a history under each name that a listener sent. It moves with the next run of that name. */
    private void passOn(Transaction rows, RunCosts run, Outcome outcome) {
        WorkloadHistory former = rows.get(WORKLOAD, run.historyKey());
        List<RunCosts> stored = former == null ? List.of() : former.runs;
        histories.delete(rows, run.historyKey());
        outcome.finishedRuns.add(run.inheriting(stored));
    }

    private void add(Transaction rows, RunCosts arrived, long now, Outcome outcome) {
        RunCosts run = arrived.inheriting(null);
        WorkloadHistory history = histories.edit(rows, run.historyKey(), WorkloadHistory::new, now);
        history.lastSeenAt = now;
        requireNonNullElse(arrived.inherited(), List.<RunCosts>of()).forEach(history::add);
        List<RunCosts> earlier = history.add(run);
        // An old run that is replayed late must not end the finding about a newer one.
        List<RunCosts> later = history.runs.subList(history.runs.indexOf(run) + 1, history.runs.size());
        if (!history.runs.contains(run) || !later.stream().allMatch(history::hasCollapsed)) {
            return;
        }
        // A run that did next to nothing says nothing of the workload's speed, now or later.
        if (later.isEmpty()
                && judge(
                        rows,
                        run,
                        FindingType.OUTPUT_COLLAPSED,
                        earlier,
                        history.collapsedStreak(earlier),
                        OutputCollapse::judge,
                        now,
                        outcome)) {
            history.collapsed(run, now);
            return;
        }
        List<RunCosts> whole =
                earlier.stream().filter(other -> !history.hasCollapsed(other)).toList();
        if (judge(
                rows,
                run,
                FindingType.RUN_REGRESSION,
                whole,
                history.slowStreak(whole),
                Regression::judge,
                now,
                outcome)) {
            history.regressed(run, now);
        }
    }

    /** One bad run must not excuse the next. Once too few others are left, the streak has become usual. */
    private boolean judge(
            Transaction rows,
            RunCosts run,
            FindingType type,
            List<RunCosts> earlier,
            List<RunCosts> streak,
            Rule rule,
            long now,
            Outcome outcome) {
        boolean accepted = earlier.size() - streak.size() < Regression.MIN_RUNS;
        List<RunCosts> usual = accepted ? earlier : earlier.subList(0, earlier.size() - streak.size());
        Optional<Verdict> verdict =
                rule.judge(run, usual, streak.stream().map(RunCosts::member).toList());
        Finding.Resolution why = accepted ? Finding.Resolution.EXPIRED : Finding.Resolution.CLEARED;
        ledger(rows, run.historyKey())
                .reconcile(verdict.stream().toList(), over -> over.is(type) ? why : null, now, outcome);
        verdict.ifPresent(found -> new Timer(now + FIRING_MS, Timer.Kind.JUDGE_RUN, run.historyKey()).set(rows));
        return verdict.isPresent();
    }

    private interface Rule {
        Optional<Verdict> judge(RunCosts run, List<RunCosts> usual, List<AffectedApp> streak);
    }

    public void expire(long now) {
        for (Timer timer : Timer.takeDue(transactions.store(), now)) {
            transactions.attempt((rows, outcome) -> {
                switch (timer.kind()) {
                    case EXPIRE_FINDING -> outcome.expiredFindingIds.add(timer.subject());
                    case EXPIRE_RESULT -> histories.expireIfUnused(rows, timer.subject(), now);
                    case EXPIRE_COSTS -> CostLedger.expire(transactions.store(), rows, timer.subject(), now, outcome);
                    case EXPIRE_TUNING -> tuning.expire(rows, timer.subject(), now, outcome);
                    default -> expireFindings(rows, timer.subject(), now, outcome);
                }
            });
        }
    }

    private void expireFindings(Transaction rows, String key, long now, Outcome outcome) {
        WorkloadHistory history = requireNonNullElse(rows.get(WORKLOAD, key), new WorkloadHistory());
        ledger(rows, key)
                .reconcile(
                        List.of(),
                        over -> {
                            long raisedAt =
                                    over.is(FindingType.OUTPUT_COLLAPSED) ? history.collapsedAt : history.regressedAt;
                            return raisedAt + FIRING_MS <= now ? Finding.Resolution.EXPIRED : null;
                        },
                        now,
                        outcome);
    }

    private FindingLedger ledger(Transaction rows, String key) {
        return new FindingLedger(rows, key, settings.findingRetentionMs());
    }
}
