package io.embertap.analysis;

import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.profile.HeldByDay;
import io.embertap.tuning.loop.Bounds;
import io.embertap.tuning.loop.Observation;
import io.embertap.tuning.loop.Tuner;
import io.embertap.tuning.loop.TuningHistory;
import io.embertap.tuning.loop.WorkloadTuning;

/** Keeps the tuning of one partition's workloads. */
final class TuningLedger {
    private static final Table<TuningHistory> TUNING = new Table<>("tuning", TuningHistory.class);
    private static final int MAX_WORKLOADS = 20_000;

    /** As long as costs are kept, since its savings are summed with them. */
    private static final long RETENTION_MS = HeldByDay.MAX_DAYS * HeldByDay.DAY_MS;

    private final TransactionRunner transactions;
    private final Bounds bounds;
    private final Histories<TuningHistory> histories;

    TuningLedger(TransactionRunner transactions, Bounds bounds) {
        this.transactions = transactions;
        this.bounds = bounds;
        histories = new Histories<>(
                        transactions.store(), TUNING, history -> history.lastSeenAt, MAX_WORKLOADS, RETENTION_MS)
                .beside("tuning-", Timer.Kind.EXPIRE_TUNING);
    }

    void accept(Observation run, long now) {
        transactions.call((rows, outcome) -> {
            String key = run.workloadKey();
            TuningHistory history = histories.edit(rows, key, TuningHistory::new, now, outcome.expiredTuningKeys::add);
            boolean published = !history.steps.isEmpty();
            history.lastSeenAt = now;
            Tuner.accept(history, bounds, run, now);
            // Every replica holds what is published, and most workloads have nothing to show.
            if (!history.steps.isEmpty() || history.launchId != null) {
                outcome.tunings.put(key, WorkloadTuning.of(history, run));
            } else if (published) {
                outcome.expiredTuningKeys.add(key);
            }
            return true;
        });
    }

    void expire(Transaction rows, String key, long now, Outcome outcome) {
        histories.expireIfUnused(rows, key, now);
        if (rows.get(TUNING, key) == null) {
            outcome.expiredTuningKeys.add(key);
        }
    }
}
