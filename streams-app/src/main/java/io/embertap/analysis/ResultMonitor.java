package io.embertap.analysis;

import static java.util.Objects.requireNonNullElse;

import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.integrity.ResultHistory;
import io.embertap.profile.Sighting;

/** Keeps the results of one partition's queries, and compares each new one with them. */
public final class ResultMonitor {
    /** With a few kilobytes to a history, this bounds a partition's store. The oldest one makes room. */
    static final int MAX_HISTORIES = 100_000;

    private static final Table<ResultHistory> HISTORY = new Table<>("history", ResultHistory.class);
    private static final Table<String> RING = new Table<>("ring", String.class);
    private static final Table<Long> ADMITTED = new Table<>("admitted", Long.class);

    private final Steps steps;
    private final AnalysisSettings settings;

    public ResultMonitor(Steps steps, AnalysisSettings settings) {
        this.steps = steps;
        this.settings = settings;
    }

    public static String keyOf(Sighting sighting) {
        return sighting.result().queryKey + "/" + sighting.result().inputKey;
    }

    public void accept(Sighting sighting, long now) {
        expire(now);
        steps.call((rows, outcome) -> {
            String key = keyOf(sighting);
            if (rows.get(HISTORY, key) == null) {
                admit(rows, key, now);
            }
            ResultHistory history = rows.edit(HISTORY, key, ResultHistory::new);
            history.lastSeenAt = now;
            return outcome.comparisons.add(history.add(sighting, settings.resultTolerance()));
        });
    }

    public void expire(long now) {
        for (Timer timer : Timer.takeDue(steps.store(), now)) {
            steps.attempt((rows, outcome) -> {
                ResultHistory history = rows.get(HISTORY, timer.subject());
                if (history != null && history.lastSeenAt + settings.resultRetentionMs() > now) {
                    expireLater(rows, timer.subject(), history.lastSeenAt);
                } else {
                    rows.delete(HISTORY, timer.subject());
                }
            });
        }
    }

    private void admit(Transaction rows, String key, long now) {
        long admitted = requireNonNullElse(rows.get(ADMITTED, ""), 0L);
        String slot = Long.toString(admitted % MAX_HISTORIES);
        String displaced = rows.get(RING, slot);
        if (displaced != null) {
            rows.delete(HISTORY, displaced);
        }
        rows.put(RING, slot, key);
        rows.put(ADMITTED, "", admitted + 1);
        expireLater(rows, key, now);
    }

    private void expireLater(Transaction rows, String key, long lastSeenAt) {
        new Timer(lastSeenAt + settings.resultRetentionMs(), Timer.Kind.EXPIRE_RESULT, key).set(rows);
    }
}
