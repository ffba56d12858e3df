package io.embertap.analysis;

import io.embertap.analysis.store.Table;
import io.embertap.integrity.ResultHistory;
import io.embertap.profile.ResultSample;

/** Keeps the results of one partition's queries, and compares each new one with them. */
public final class ResultMonitor {
    private static final Table<ResultHistory> HISTORY = new Table<>("history", ResultHistory.class);

    /** With a few kilobytes to a history, this bounds a partition's store. */
    static final int MAX_HISTORIES = 100_000;

    private final TransactionRunner transactions;
    private final AnalysisSettings settings;
    private final Histories<ResultHistory> histories;

    public ResultMonitor(TransactionRunner transactions, AnalysisSettings settings) {
        this.transactions = transactions;
        this.settings = settings;
        histories = new Histories<>(
                transactions.store(),
                HISTORY,
                history -> history.lastSeenAt,
                MAX_HISTORIES,
                settings.resultRetentionMs());
    }

    public static String keyOf(ResultSample sample) {
        return sample.result().queryKey + "/" + sample.result().inputKey;
    }

    public void accept(ResultSample sample, long now) {
        expire(now);
        transactions.call((rows, outcome) -> {
            ResultHistory history = histories.edit(rows, keyOf(sample), ResultHistory::new, now);
            history.lastSeenAt = now;
            return outcome.comparisons.add(history.add(sample, settings.resultTolerance()));
        });
    }

    public void expire(long now) {
        for (Timer timer : Timer.takeDue(transactions.store(), now)) {
            transactions.attempt((rows, outcome) -> histories.expireIfUnused(rows, timer.subject(), now));
        }
    }
}
