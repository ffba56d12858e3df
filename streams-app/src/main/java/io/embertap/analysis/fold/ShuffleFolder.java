package io.embertap.analysis.fold;

import io.embertap.analysis.store.Transaction;
import io.embertap.integrity.ShuffleLedger;
import io.embertap.profile.RunProfile;
import io.embertap.profile.ShuffleChecks;
import io.embertap.protocol.CheckGap;
import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import java.util.HashMap;
import java.util.Map;

/** Keeps a run's write digests, within a budget, and checks each read against them. */
final class ShuffleFolder {
    /** At 16 bytes a cell, 32 MB per run. */
    static final long CELL_BUDGET = 2_000_000;

    private static final int MAX_SHUFFLES = 500;
    private static final int CELLS_PER_ROW = 16;

    private final Transaction rows;
    private final RunProfile run;
    private final ExecutorFolder executors;

    /** A batch holds many reads of the same shuffle, whose writes are loaded once. */
    private final Map<Integer, ShuffleLedger> loaded = new HashMap<>();

    ShuffleFolder(Transaction rows, RunProfile run, ExecutorFolder executors) {
        this.rows = rows;
        this.run = run;
        this.executors = executors;
    }

    void write(ShuffleWrite write) {
        if (run.state == RunProfile.State.ENDED) {
            return;
        }
        rows.put(RunTables.SHUFFLE_WRITE, prefix(write.shuffleId) + write.mapId, write);
        loaded.remove(write.shuffleId);
        Map<Integer, Long> stored = checks().storedCells;
        stored.merge(write.shuffleId, (long) write.rows.length + CELLS_PER_ROW, Long::sum);
        while (stored.size() > MAX_SHUFFLES
                || stored.values().stream().mapToLong(Long::longValue).sum() > CELL_BUDGET) {
            Integer oldest = stored.keySet().iterator().next();
            stored.remove(oldest);
            loaded.remove(oldest);
            rows.deleteAll(RunTables.SHUFFLE_WRITE, prefix(oldest));
        }
    }

    void read(ShuffleRead read) {
        ShuffleChecks checks = checks();
        ShuffleLedger.Result result =
                loaded.computeIfAbsent(read.shuffleId, this::load).check(read, run.losses.none());
        if (result instanceof ShuffleLedger.Unchecked unchecked) {
            checks.unchecked.merge(
                    CheckGap.ALL.contains(unchecked.reason()) ? unchecked.reason() : CheckGap.UNSUPPORTED,
                    1L,
                    Long::sum);
        } else if (result instanceof ShuffleLedger.Differs differs) {
            checks.mismatched++;
            if (checks.mismatches.size() < ShuffleChecks.MAX_MISMATCHES) {
                checks.mismatches.add(new ShuffleChecks.Mismatch(
                        read.shuffleId,
                        read.stageId,
                        read.stageAttemptId,
                        read.taskId,
                        read.startPartition,
                        read.endPartition - 1,
                        read.executorId,
                        executors.hostOf(read.executorId),
                        differs.rowsWritten(),
                        read.rows));
            }
        } else {
            checks.verified++;
        }
    }

    private ShuffleLedger load(int shuffleId) {
        ShuffleLedger ledger = new ShuffleLedger();
        rows.list(RunTables.SHUFFLE_WRITE, prefix(shuffleId)).forEach(ledger::add);
        return ledger;
    }

    private ShuffleChecks checks() {
        return rows.edit(RunTables.SHUFFLE_CHECKS, run.runId, ShuffleChecks::new);
    }

    private String prefix(int shuffleId) {
        return run.runId + "/" + shuffleId + "/";
    }
}
