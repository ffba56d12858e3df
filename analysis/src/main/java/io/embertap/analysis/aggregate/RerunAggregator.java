package io.embertap.analysis.aggregate;

import static java.util.Objects.requireNonNullElse;

import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.integrity.ShuffleNondeterminism;
import io.embertap.profile.JobProfile;
import io.embertap.profile.Reruns;
import io.embertap.profile.Reruns.Rerun;
import io.embertap.profile.Reruns.Sign;
import io.embertap.profile.RunProfile;
import io.embertap.profile.StageProfile;
import io.embertap.protocol.JobEnd;
import io.embertap.protocol.ShuffleOrigin;
import io.embertap.protocol.ShuffleWrite;
import io.embertap.protocol.StageEnd;
import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.TaskEnds;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Notes the shuffles whose map tasks wrote other data when they ran again, from whatever shows it. */
final class RerunAggregator {
    private static final int MAX_SHUFFLES = 50;
    private static final int MAX_IDS = 10;

    private final Transaction rows;
    private final RunProfile run;
    private final MapOutputRows outputs;

    RerunAggregator(Transaction rows, RunProfile run) {
        this.rows = rows;
        this.run = run;
        outputs = new MapOutputRows(rows, run);
    }

    boolean has(int shuffleId) {
        return known().of(shuffleId).isPresent();
    }

    void digestsDiffer(ShuffleWrite write, boolean rowsMoved) {
        Rerun rerun = edit(write.shuffleId, Sign.DIGESTS);
        rerun.rowsMoved |= rowsMoved;
        rerun.batched |= write.innerRows != null;
        rerun.dealt |= write.dealt;
        note(rerun.mapIndexes, write.mapIndex);
        note(rerun.stageIds, write.stageId);
    }

    void mixed(int shuffleId, int stageId) {
        note(edit(shuffleId, Sign.DIGESTS).mixedBy, stageId);
    }

    void origin(ShuffleOrigin origin) {
        outputs.of(origin.shuffleId).origin = origin;
        if (has(origin.shuffleId)) {
            edit().of(origin.shuffleId).orElseThrow().origin = origin;
        }
    }

    void succeeded(StageProfile stage, TaskEnds tasks, int[] positions) {
        // PySpark's records are batches of rows, which each attempt may cut differently.
        if (stage.shuffleId == null
                || stage.parts.contains("PairwiseRDD")
                || stage.parts.contains("PythonRDD")
                || stage.totals.get(TaskColumn.SHUFFLE_WRITE_RECORDS) == 0) {
            return;
        }
        for (int map : outputs.noteRecords(stage.shuffleId, tasks, positions)) {
            Rerun rerun = ranAgain(stage.shuffleId, stage, Sign.RECORD_COUNTS);
            rerun.rowsMoved = true;
            note(rerun.mapIndexes, map);
        }
    }

    void stageEnded(StageEnd end, StageProfile stage, IntFunction<@Nullable StageProfile> attempts) {
        if (stage.shuffleId != null
                && end.changedMaps != null
                && end.changedMaps > outputs.of(stage.shuffleId).changedChecksums) {
            outputs.of(stage.shuffleId).changedChecksums = end.changedMaps;
            ranAgain(stage.shuffleId, stage, Sign.SPARK_CHECKSUM);
        }
        if (end.failed || end.attemptId == 0) {
            return;
        }
        // Without digests, a mix shows as a stage that began before its parent's rerun and then ran only what was left.
        StageProfile first = attempts.apply(0);
        StageProfile previous = attempts.apply(end.attemptId - 1);
        if (first == null
                || first.numTasks == null
                || end.numTasks >= first.numTasks
                || previous == null
                || previous.submissionTime == null) {
            return;
        }
        for (Rerun rerun : known().shuffles) {
            if (!rerun.signs.contains(Sign.DIGESTS)
                    && previous.submissionTime < rerun.rerunAt
                    && stage.parentIds.stream().anyMatch(rerun.stageIds::contains)) {
                note(edit(rerun.shuffleId, rerun.signs.iterator().next()).mixedBy, end.stageId);
            }
        }
    }

    void jobEnded(JobEnd end) {
        if (!Boolean.TRUE.equals(end.indeterminate)) {
            return;
        }
        JobProfile job = rows.get(RunTables.JOB, run.runId + "/" + Table.sortable(end.jobId));
        Reruns reruns = edit();
        List<Rerun> causes = reruns.shuffles.stream()
                .filter(rerun -> job != null && job.stageIds.stream().anyMatch(rerun.stageIds::contains))
                .toList();
        for (Rerun cause : causes) {
            cause.abortedJob = end.jobId;
            cause.hold.renew();
        }
        if (causes.isEmpty()) {
            reruns.abortedJobs.add(end.jobId);
            if (reruns.abortedJobs.size() > MAX_IDS) {
                reruns.abortedJobs.remove(0);
            }
            reruns.abortHold.renew();
        }
    }

    private Rerun ranAgain(int shuffleId, StageProfile stage, Sign sign) {
        Rerun rerun = edit(shuffleId, sign);
        note(rerun.stageIds, stage.stageId);
        rerun.rerunAt = Math.max(rerun.rerunAt, requireNonNullElse(stage.submissionTime, 0L));
        return rerun;
    }

    private Rerun edit(int shuffleId, Sign sign) {
        Reruns reruns = edit();
        Rerun rerun = reruns.of(shuffleId).orElse(null);
        if (rerun == null) {
            if (reruns.shuffles.size() == MAX_SHUFFLES) {
                reruns.shuffles.remove(
                        Collections.max(reruns.shuffles, Comparator.comparing(ShuffleNondeterminism::severity)));
            }
            rerun = new Rerun();
            rerun.shuffleId = shuffleId;
            rerun.origin = outputs.of(shuffleId).origin;
            reruns.shuffles.add(rerun);
        }
        rerun.signs.add(sign);
        rerun.hold.renew();
        return rerun;
    }

    private Reruns known() {
        return requireNonNullElse(rows.get(RunTables.RERUNS, run.runId), new Reruns());
    }

    private Reruns edit() {
        return rows.edit(RunTables.RERUNS, run.runId, Reruns::new);
    }

    private static void note(Set<Integer> ids, int id) {
        if (ids.size() < MAX_IDS) {
            ids.add(id);
        }
    }
}
