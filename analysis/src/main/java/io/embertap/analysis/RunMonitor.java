package io.embertap.analysis;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.embertap.analysis.aggregate.BatchAggregator;
import io.embertap.analysis.aggregate.ResultAggregator;
import io.embertap.analysis.aggregate.RunTables;
import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.profile.Comparison;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.Batch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows the runs of one partition: takes their batches, judges those that changed, and notices their silence. */
public final class RunMonitor {
    /** A longer gap between ticks means that Kafka or the service was away, and so silence proves nothing. */
    public static final long MAX_TICK_GAP_MS = 10_000;

    /** How far apart ticks may be sent while no app runs. */
    public static final long IDLE_TICK_MS = 7500;

    /** A shorter outage still outlasts a listener's last flush, and so can swallow an app's end. */
    private static final long MAX_HICCUP_MS = 3000;

    /** How long a listener may take to find Kafka again. */
    private static final long RECONNECT_MS = 20_000;

    private static final long RECENTLY_LOST_MS = 60_000;
    /** How long a program may go on after it has stopped its context, before its outcome is unknown for now. */
    private static final long EXIT_GRACE_MS = 20_000;

    private static final int MISSED_HEARTBEATS = 3;
    private static final long MIN_SILENCE_MS = 10_000;

    /** The runs that are running, or have changed since they were last judged. */
    private static final Table<String> LIVE = new Table<>("live", String.class);

    /** Has a row once every run of format version 1 has been booked. */
    private static final Table<Long> BOOKED = new Table<>("booked", Long.class);

    private static final int MIGRATIONS_PER_TICK = 50;

    private final TransactionRunner transactions;
    private final AnalysisSettings settings;
    private final RunJudge judge;

    // Both are rebuilt from the store, so that the timers need not read every run.
    private final Map<String, Liveness> live = new HashMap<>();
    private final Set<String> changed = new LinkedHashSet<>();

    private final List<Long> lostAt = new ArrayList<>();
    private final Deque<String> unbooked = new ArrayDeque<>();
    private @Nullable PartitionWatermark watermark;

    public RunMonitor(TransactionRunner transactions, AnalysisSettings settings) {
        this.transactions = transactions;
        this.settings = settings;
        judge = new RunJudge(settings);
        if (transactions.store().get(BOOKED, "") == null) {
            unbooked.addAll(transactions.store().keys(RunTables.RUN, ""));
        }
        for (String runId : transactions.store().list(LIVE, "")) {
            transactions.attempt((rows, outcome) -> resume(requireNonNull(rows.get(RunTables.RUN, runId))));
        }
    }

    public BatchAggregator.Receipt accept(Batch batch, long receivedAt) {
        BatchAggregator.Receipt receipt = transactions.call((rows, outcome) -> {
            BatchAggregator.Receipt folded = BatchAggregator.aggregate(rows, batch, receivedAt);
            if (!folded.repeated() && !live.containsKey(folded.run().runId)) {
                rows.put(LIVE, folded.run().runId, folded.run().runId);
            }
            outcome.samples.addAll(folded.samples());
            return folded;
        });
        if (!receipt.repeated()) {
            watch(receipt.run());
        }
        return receipt;
    }

    /** Takes the answer to one of a run's results, which can come after the run's end. */
    public void accept(Comparison comparison, long now) {
        if (!transactions.call((rows, outcome) -> ResultAggregator.compared(rows, comparison))) {
            return;
        }
        if (live.containsKey(comparison.runId())) {
            changed.add(comparison.runId());
        } else {
            judge(comparison.runId(), now);
        }
    }

    public void judgeChanged(long now) {
        for (String runId : List.copyOf(changed)) {
            judge(runId, now);
        }
    }

    /** Takes one of the service's own ticks, which shows that every record before it has been processed. */
    public PartitionWatermark tick(long time) {
        long gapMs = watermark == null ? Long.MAX_VALUE : time - watermark.time();
        long since = watermark == null || gapMs > MAX_TICK_GAP_MS + (live.isEmpty() ? IDLE_TICK_MS : 0)
                ? time
                : watermark.since();
        live.forEach((runId, liveness) -> {
            // An idle service ticks slowly, so a run's first batch can be the later proof of flow.
            liveness.unheardSinceOutage |= Math.min(gapMs, time - liveness.heardAt) > MAX_HICCUP_MS && !liveness.noted;
            noticeSilence(runId, liveness, time - Math.max(liveness.heardAt, since), time);
        });
        lostAt.removeIf(at -> time - at > RECENTLY_LOST_MS);
        int silent = (int) live.values().stream()
                .filter(liveness -> liveness.noted && !liveness.lost)
                .count();
        int heard =
                (int) live.values().stream().filter(liveness -> !liveness.noted).count();
        PartitionWatermark current = new PartitionWatermark(time, since, heard, silent + lostAt.size());
        watermark = current;
        migrateSome(time);
        for (Timer timer : Timer.takeDue(transactions.store(), time)) {
            transactions.attempt((rows, outcome) -> fire(timer, rows, time, outcome));
        }
        return current;
    }

    /** Judges a run now, ahead of the others. */
    public void judge(String runId, long now) {
        changed.remove(runId);
        transactions.attempt((rows, outcome) -> {
            RunProfile run = requireNonNull(rows.get(RunTables.RUN, runId));
            judge.judge(rows, run, now, outcome);
            if (run.state != RunProfile.State.RUNNING) {
                live.remove(runId);
                rows.delete(LIVE, runId);
                new Timer(run.heardAt + settings.runRetentionMs(), Timer.Kind.EXPIRE_RUN, runId).set(rows);
            }
            if (run.awaitsExit) {
                new Timer(run.heardAt + EXIT_GRACE_MS, Timer.Kind.JUDGE_RUN, runId).set(rows);
            }
            if (run.state == RunProfile.State.ENDED) {
                RunTables.deleteDigests(rows, runId);
            }
        });
    }

    private void migrateSome(long now) {
        for (int count = 0; count < MIGRATIONS_PER_TICK && !unbooked.isEmpty(); count++) {
            String runId = unbooked.remove();
            transactions.attempt((rows, outcome) -> {
                RunProfile run = rows.get(RunTables.RUN, runId);
                if (run != null) {
                    RunJudge.migrate(rows, run, now, outcome);
                }
                if (unbooked.isEmpty()) {
                    rows.put(BOOKED, "", now);
                }
            });
        }
    }

    static long silentAfterMs(RunProfile run) {
        return Math.max(MIN_SILENCE_MS, MISSED_HEARTBEATS * (run.heartbeat == null ? 0 : run.heartbeat.intervalMs));
    }

    /** A silence that was proven before a restart is not put down to that restart. */
    private void resume(RunProfile run) {
        Liveness liveness = watch(run);
        liveness.noted = run.silent;
        liveness.unheardSinceOutage = run.silent && !run.silentWhileFlowing;
    }

    private Liveness watch(RunProfile run) {
        long lostAfterMs = Math.min(settings.lostAfterMs(), requireNonNullElse(run.app.stallAfterMs, Long.MAX_VALUE));
        Liveness liveness = new Liveness(run.heardAt, silentAfterMs(run), lostAfterMs);
        live.put(run.runId, liveness);
        changed.add(run.runId);
        return liveness;
    }

    private void noticeSilence(String runId, Liveness liveness, long silentMs, long now) {
        boolean lost = silentMs
                >= Math.max(liveness.silentAfterMs, liveness.lostAfterMs)
                        + (liveness.unheardSinceOutage ? RECONNECT_MS : 0);
        if (!lost && (liveness.noted || silentMs < liveness.silentAfterMs)) {
            return;
        }
        liveness.noted = true;
        if (lost && !liveness.lost) {
            liveness.lost = true;
            lostAt.add(now);
        }
        changed.add(runId);
        transactions.attempt((rows, outcome) -> {
            RunProfile run = rows.put(RunTables.RUN, runId, requireNonNull(rows.get(RunTables.RUN, runId)));
            run.silent = true;
            run.silentWhileFlowing = !liveness.unheardSinceOutage;
            if (lost) {
                run.markLost(liveness.unheardSinceOutage);
            }
        });
    }

    private void fire(Timer timer, Transaction rows, long now, Outcome outcome) {
        if (timer.kind() == Timer.Kind.EXPIRE_FINDING) {
            outcome.expiredFindingIds.add(timer.subject());
            return;
        }
        RunProfile run = rows.get(RunTables.RUN, timer.subject());
        if (run == null) {
            return;
        }
        if (timer.kind() == Timer.Kind.JUDGE_RUN) {
            if (run.awaitsExit && now >= run.heardAt + EXIT_GRACE_MS) {
                rows.put(RunTables.RUN, run.runId, run).awaitsExit = false;
                run.changedSinceAdvice = true;
            }
            judge.judge(rows, run, now, outcome);
        } else if (!live.containsKey(run.runId) && run.heardAt + settings.runRetentionMs() <= now) {
            judge.expire(rows, run, now, outcome);
        } else if (!live.containsKey(run.runId)) {
            // The run was heard from again, or the retention has been raised.
            new Timer(run.heardAt + settings.runRetentionMs(), Timer.Kind.EXPIRE_RUN, run.runId).set(rows);
        }
    }

    private static final class Liveness {
        final long heardAt;
        final long silentAfterMs;
        final long lostAfterMs;
        boolean noted;
        boolean lost;
        boolean unheardSinceOutage;

        Liveness(long heardAt, long silentAfterMs, long lostAfterMs) {
            this.lostAfterMs = lostAfterMs;
            this.heardAt = heardAt;
            this.silentAfterMs = silentAfterMs;
        }
    }
}
