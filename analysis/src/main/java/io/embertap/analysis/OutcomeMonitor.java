package io.embertap.analysis;

import static java.util.Objects.requireNonNull;

import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.driver.cause.FailureCause;
import io.embertap.driver.config.Deadline;
import io.embertap.failure.FailedRuns;
import io.embertap.failure.FailureStreak;
import io.embertap.failure.RunReport;
import io.embertap.failure.Schedule;
import io.embertap.finding.Finding;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Keeps which of some clusters' workloads are failing or late. It shares its store and its clock with the {@link ClusterMonitor}. */
final class OutcomeMonitor {
    private static final Table<FailureStreak> STREAK = new Table<>("failure-streak", FailureStreak.class);
    private static final Table<Schedule> SCHEDULE = new Table<>("schedule", Schedule.class);

    /** The clusters that have a failing workload. */
    private static final Table<String> FAILING = new Table<>("failing", String.class);

    /** In one cluster. Past this, the oldest expire early. */
    private static final int MAX_STREAKS = 1000;

    /** Time alone changes these findings too, though slowly. */
    private static final long JUDGE_INTERVAL_MS = 10_000;

    private final TransactionRunner steps;
    private final AnalysisSettings settings;
    private long judgedAt;

    OutcomeMonitor(TransactionRunner steps, AnalysisSettings settings) {
        this.steps = steps;
        this.settings = settings;
    }

    /** A run's own word needs no proof of silence, so it is judged at once. */
    void accept(RunReport run) {
        steps.attempt((rows, outcome) -> {
            noteOutcome(run, rows, outcome);
            noteSchedule(run, rows, outcome);
        });
    }

    /** Every partition has reported up to now. */
    void advance(long now) {
        if (Math.abs(now - judgedAt) >= JUDGE_INTERVAL_MS) {
            judgedAt = now;
            for (String cluster : steps.store().list(FAILING, "")) {
                steps.attempt((rows, outcome) -> judge(cluster, Set.of(), rows, now, outcome));
            }
        }
    }

    /** A workload that stays away is forgotten once its finding has expired. */
    void checkDue(String key, Transaction rows, long now, long flowingSince, Outcome outcome) {
        Schedule schedule = rows.get(SCHEDULE, key);
        if (schedule == null) {
            return;
        }
        long expiresAt = schedule.dueAt() + settings.failedRunMs();
        if (now >= expiresAt) {
            rows.delete(SCHEDULE, key);
            lateLedger(rows, key).resolveAll(Finding.Resolution.EXPIRED, now, outcome);
            return;
        }
        schedule.judge(now, flowingSince).ifPresent(late -> {
            rows.put(SCHEDULE, key, schedule);
            lateLedger(rows, key).reconcile(List.of(late), over -> Finding.Resolution.CLEARED, now, outcome);
            new Timer(expiresAt, Timer.Kind.CHECK_DUE, key).set(rows);
        });
    }

    private void noteOutcome(RunReport run, Transaction rows, Outcome outcome) {
        String cluster = run.member().cluster();
        String workload = Table.segment(cluster) + "/" + run.workloadKey();
        String program = run.programKey() == null ? workload : Table.segment(cluster) + "/" + run.programKey();
        Set<String> cured = new HashSet<>();
        if (run.failure() != null) {
            boolean nameless = run.failure().cause().equals(FailureCause.NEVER_STARTED.id());
            rows.edit(STREAK, nameless ? program : workload, FailureStreak::new).add(run);
        } else if (run.phase() == RunReport.Phase.SUCCEEDED || run.phase() == RunReport.Phase.STREAMING) {
            for (String key : List.of(workload, program)) {
                FailureStreak streak = rows.get(STREAK, key);
                if (streak != null && streak.isCuredBy(run)) {
                    rows.delete(STREAK, key);
                    cured.addAll(streak.runIds());
                }
            }
        }
        if (run.failure() != null || !cured.isEmpty()) {
            judge(cluster, cured, rows, Math.max(judgedAt, run.at()), outcome);
        }
    }

    private void noteSchedule(RunReport run, Transaction rows, Outcome outcome) {
        String key = run.workloadKey();
        Optional<Deadline> deadline = Optional.ofNullable(run.due()).flatMap(Deadline.TYPE::parse);
        if (deadline.isPresent()) {
            Schedule schedule = rows.edit(SCHEDULE, key, Schedule::new);
            schedule.add(run, deadline.get());
            new Timer(schedule.dueAt(), Timer.Kind.CHECK_DUE, key).set(rows);
            if (schedule.dueAt() > run.at()) {
                lateLedger(rows, key).resolveAll(Finding.Resolution.CLEARED, run.at(), outcome);
            }
        } else if (!run.fromLog() && rows.get(SCHEDULE, key) != null) {
            rows.delete(SCHEDULE, key);
            lateLedger(rows, key).resolveAll(Finding.Resolution.CLEARED, run.at(), outcome);
        }
    }

    private void judge(String cluster, Set<String> curedRunIds, Transaction rows, long now, Outcome outcome) {
        String segment = Table.segment(cluster);
        Map<String, FailureStreak> streaks = new HashMap<>();
        rows.scan(STREAK, segment + "/", (key, streak) -> streaks.put(key, streak) == null);
        List<String> latestFirst = streaks.keySet().stream()
                .sorted(Comparator.comparingLong(
                        key -> -requireNonNull(streaks.get(key)).failedAt()))
                .toList();
        for (int rank = 0; rank < latestFirst.size(); rank++) {
            String key = latestFirst.get(rank);
            if (rank >= MAX_STREAKS || now - requireNonNull(streaks.get(key)).failedAt() >= settings.failedRunMs()) {
                streaks.remove(key);
                rows.delete(STREAK, key);
            }
        }
        FailedRuns.gather(streaks).forEach((key, joined) -> rows.put(STREAK, key, joined));
        new FindingLedger(rows, "failed:" + segment, settings.findingRetentionMs())
                .reconcile(
                        FailedRuns.judge(streaks.values(), now),
                        over -> over.runIds().stream().anyMatch(curedRunIds::contains)
                                ? Finding.Resolution.CLEARED
                                : Finding.Resolution.EXPIRED,
                        now,
                        outcome);
        if (streaks.isEmpty()) {
            rows.delete(FAILING, segment);
        } else if (rows.get(FAILING, segment) == null) {
            rows.put(FAILING, segment, cluster);
        }
    }

    private FindingLedger lateLedger(Transaction rows, String key) {
        return new FindingLedger(rows, "late:" + key, settings.findingRetentionMs());
    }
}
