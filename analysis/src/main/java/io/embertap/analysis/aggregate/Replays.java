package io.embertap.analysis.aggregate;

import io.embertap.analysis.store.Transaction;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.Batch;

/** Keeps a run's events from one source: its listener, or one replay of its log. */
final class Replays {
    private Replays() {}

    /** Returns whether the batch is to be folded, having cleared the run if the batch's source takes it over. */
    static boolean admit(Transaction rows, String runId, Batch batch) {
        RunProfile run = rows.get(RunTables.RUN, runId);
        boolean replay = Boolean.TRUE.equals(batch.replay);
        if (run == null) {
            return !replay || batch.sequence == 0;
        } else if (replay ? run.replayed && run.nextSequence.containsKey(batch.producer) : !run.replayed) {
            return true;
        }
        if (BatchAggregator.isFromOutside(batch)) {
            return false;
        }
        boolean ended = run.state == RunProfile.State.ENDED && !run.endAssumed;
        // A listener that still speaks knows more than its log so far.
        boolean takesOver = replay
                ? batch.sequence == 0
                        && !(ended && run.losses.none())
                        && (run.replayed || run.state != RunProfile.State.RUNNING)
                : !ended;
        if (takesOver) {
            RunTables.deleteProfile(rows, runId);
        }
        return takesOver;
    }
}
