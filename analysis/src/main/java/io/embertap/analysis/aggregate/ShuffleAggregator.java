package io.embertap.analysis.aggregate;

import static java.util.Objects.requireNonNull;

import io.embertap.analysis.store.Transaction;
import io.embertap.integrity.MapAttempts;
import io.embertap.integrity.PartitionTotals;
import io.embertap.integrity.ReadOutcome;
import io.embertap.integrity.ShuffleLedger;
import io.embertap.integrity.StageReads;
import io.embertap.profile.RunProfile;
import io.embertap.profile.ShuffleChecks;
import io.embertap.profile.ShuffleChecks.OpenStage;
import io.embertap.protocol.CheckGap;
import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import io.embertap.protocol.StageEnd;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Keeps a run's shuffle digests, within a budget, and checks each read against the writes. */
final class ShuffleAggregator {
    /** At 16 bytes a cell, 32 MB per run. */
    static final long CELL_BUDGET = 2_000_000;

    private static final int MAX_SHUFFLES = 500;
    private static final int CELLS_PER_ROW = 16;
    private static final int MAX_OPEN_STAGES = 200;
    private static final int MAX_KEPT_READS = 200_000;
    private static final int MAX_READERS = 10;

    private final Transaction rows;
    private final RunProfile run;
    private final ExecutorAggregator executors;
    private final RerunAggregator reruns;

    /** A batch holds many reads of the same shuffle, whose writes are loaded once. */
    private final Map<Integer, ShuffleLedger> loaded = new HashMap<>();

    /** By stage, the one row that takes this batch's reads. */
    private final Map<Integer, KeptReads> filling = new HashMap<>();

    ShuffleAggregator(Transaction rows, RunProfile run, ExecutorAggregator executors, RerunAggregator reruns) {
        this.rows = rows;
        this.run = run;
        this.executors = executors;
        this.reruns = reruns;
    }

    void write(ShuffleWrite write) {
        if (run.state == RunProfile.State.ENDED) {
            return;
        }
        MapAttempts.Change change = rows.edit(
                        RunTables.MAP_ATTEMPTS, prefix(write.shuffleId) + write.mapIndex, MapAttempts::new)
                .add(write);
        if (change != MapAttempts.Change.NONE) {
            reruns.digestsDiffer(write, change == MapAttempts.Change.ROWS_MOVED);
        }
        if (PartitionTotals.takes(write)) {
            rows.edit(RunTables.PARTITION_TOTALS, key(write.shuffleId), PartitionTotals::new)
                    .add(write);
        }
        loaded.remove(write.shuffleId);

        Map<Integer, Long> stored = checks().storedCells;
        stored.merge(write.shuffleId, (long) write.cells() + CELLS_PER_ROW, Long::sum);
        while (stored.size() > MAX_SHUFFLES
                || stored.values().stream().mapToLong(Long::longValue).sum() > CELL_BUDGET) {
            Integer oldest = stored.keySet().iterator().next();
            stored.remove(oldest);
            loaded.remove(oldest);
            rows.deleteAll(RunTables.MAP_ATTEMPTS, prefix(oldest));
            rows.delete(RunTables.PARTITION_TOTALS, key(oldest));
        }
    }

    void read(ShuffleRead read) {
        ReadOutcome outcome = check(read);
        boolean deferred = outcome instanceof ReadOutcome.Deferred;
        boolean kept = read.unchecked == null && keep(read, deferred);
        if (!deferred) {
            count(outcome, List.of(read), read.unchecked == null || read.standsFor == null ? 1 : read.standsFor);
        } else if (!kept) {
            checks().skip(CheckGap.OVER_BUDGET, 1);
        }
    }

    private ReadOutcome check(ShuffleRead read) {
        if (read.unchecked != null) {
            return new ReadOutcome.Unchecked(read.unchecked);
        } else if (read.totalsOnly) {
            return new ReadOutcome.Deferred();
        }
        PartitionTotals totals = rows.get(RunTables.PARTITION_TOTALS, key(read.shuffleId));
        return totals != null && totals.confirm(read)
                ? new ReadOutcome.Verified()
                : ledger(read.shuffleId).check(read, run.losses.none());
    }

    /** A failed attempt's reads stay, since the next attempt builds on the tasks that succeeded. */
    void stageEnded(StageEnd end) {
        ShuffleChecks known = rows.get(RunTables.SHUFFLE_CHECKS, run.runId);
        if (end.failed || known == null || !known.openStages.containsKey(end.stageId)) {
            return;
        }
        Map<Integer, List<KeptReads.Read>> byShuffle = rows.list(RunTables.KEPT_READS, prefix(end.stageId)).stream()
                .flatMap(kept -> kept.reads().stream())
                .collect(Collectors.groupingBy(kept -> kept.read().shuffleId));
        byShuffle.forEach((shuffleId, kept) -> {
            long deferred = kept.stream().filter(KeptReads.Read::deferred).count();
            if (deferred == 0 && !reruns.has(shuffleId)) {
                return;
            }
            StageReads reads = new StageReads(
                    ledger(shuffleId), kept.stream().map(KeptReads.Read::read).toList());
            // If a later task's reads went missing, those of the task that it replaced would look like a mix.
            if (run.losses.none() && keptReads(known.openStages) < MAX_KEPT_READS && reads.mixedAttempts()) {
                reruns.mixed(shuffleId, end.stageId);
            }
            if (deferred > 0) {
                count(reads.checkTotals(run.losses.none()), reads.reads(), deferred);
            }
        });
        close(end.stageId);
    }

    private boolean keep(ShuffleRead read, boolean deferred) {
        Map<Integer, OpenStage> open = checks().openStages;
        if (run.state == RunProfile.State.ENDED) {
            return false;
        }
        OpenStage stage = open.computeIfAbsent(read.stageId, absent -> new OpenStage());
        while (open.size() > MAX_OPEN_STAGES || (open.size() > 1 && keptReads(open) >= MAX_KEPT_READS)) {
            int oldest = open.keySet().stream()
                    .filter(stageId -> stageId != read.stageId)
                    .findFirst()
                    .orElseThrow();
            checks().skip(CheckGap.PARTIAL_READ, close(oldest).deferred);
        }
        if (stage.kept >= MAX_KEPT_READS) {
            return false;
        }
        filling.computeIfAbsent(
                        read.stageId,
                        absent -> rows.put(
                                RunTables.KEPT_READS,
                                prefix(read.stageId) + stage.kept,
                                new KeptReads(new ArrayList<>())))
                .reads()
                .add(new KeptReads.Read(read, deferred));
        stage.kept++;
        stage.deferred += deferred ? 1 : 0;
        return true;
    }

    private static long keptReads(Map<Integer, OpenStage> open) {
        return open.values().stream().mapToLong(stage -> stage.kept).sum();
    }

    private OpenStage close(int stageId) {
        filling.remove(stageId);
        rows.deleteAll(RunTables.KEPT_READS, prefix(stageId));
        return requireNonNull(checks().openStages.remove(stageId));
    }

    private void count(ReadOutcome outcome, List<ShuffleRead> reads, long count) {
        ShuffleChecks checks = checks();
        if (outcome instanceof ReadOutcome.Unchecked unchecked) {
            checks.skip(unchecked.reason(), count);
        } else if (outcome instanceof ReadOutcome.Differs differs) {
            checks.mismatched += count;
            checks.hold.renew();
            if (checks.mismatches.size() < ShuffleChecks.MAX_MISMATCHES) {
                checks.mismatches.add(mismatch(reads, differs));
            }
        } else {
            checks.verified += count;
        }
    }

    private ShuffleChecks.Mismatch mismatch(List<ShuffleRead> reads, ReadOutcome.Differs differs) {
        ShuffleRead last = reads.get(reads.size() - 1);
        return new ShuffleChecks.Mismatch(
                last.shuffleId,
                last.stageId,
                last.stageAttemptId,
                reads.size() == 1 ? last.taskId : null,
                reads.stream().mapToInt(read -> read.startPartition).min().orElseThrow(),
                reads.stream().mapToInt(read -> read.endPartition).max().orElseThrow() - 1,
                places(reads.stream().map(read -> read.executorId).distinct().limit(MAX_READERS)),
                places(differs.writers().stream()),
                differs.rowsWritten(),
                differs.rowsRead());
    }

    private List<ShuffleChecks.Place> places(Stream<String> executorIds) {
        return executorIds
                .map(id -> new ShuffleChecks.Place(id, executors.hostOf(id)))
                .toList();
    }

    private ShuffleLedger ledger(int shuffleId) {
        return loaded.computeIfAbsent(
                shuffleId, absent -> new ShuffleLedger(rows.list(RunTables.MAP_ATTEMPTS, prefix(shuffleId))));
    }

    private ShuffleChecks checks() {
        return rows.edit(RunTables.SHUFFLE_CHECKS, run.runId, ShuffleChecks::new);
    }

    private String prefix(int id) {
        return key(id) + "/";
    }

    private String key(int id) {
        return run.runId + "/" + id;
    }
}
