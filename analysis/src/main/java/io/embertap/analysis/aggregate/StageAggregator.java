package io.embertap.analysis.aggregate;

import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.profile.RunProfile;
import io.embertap.profile.SqlProfile;
import io.embertap.profile.StageProfile;
import io.embertap.profile.Status;
import io.embertap.protocol.StageEnd;
import io.embertap.protocol.StageStart;
import io.embertap.protocol.TaskColumn;
import org.jspecify.annotations.Nullable;

/** Keeps a run's stage attempts: the latest, the heaviest, and those that still run. */
final class StageAggregator {
    private final Transaction rows;
    private final RunProfile run;

    StageAggregator(Transaction rows, RunProfile run) {
        this.rows = rows;
        this.run = run;
    }

    void start(StageStart event) {
        run.partitionSensitive |= Boolean.TRUE.equals(event.partitionSensitive);
        run.stages.started++;
        StageProfile stage = edit(event.stageId, event.attemptId);
        stage.name = event.name;
        stage.numTasks = event.numTasks;
        stage.submissionTime = event.time;
        stage.parentIds = event.parentIds;
        stage.parts = event.parts;
        stage.sqlId = event.sqlId;
        stage.shuffleId = event.shuffleId;
        stage.resourceProfileId = event.resourceProfileId;
        SqlProfile sql =
                event.sqlId == null ? null : rows.get(RunTables.SQL, run.runId + "/" + Table.sortable(event.sqlId));
        if (sql != null) {
            stage.sessionSettings = sql.settings;
        }
    }

    StageProfile end(StageEnd event) {
        run.stages.end(event.failed);
        run.changedSinceAdvice = true;
        StageProfile stage = edit(event.stageId, event.attemptId);
        stage.status = Status.ofEnd(event.failed);
        stage.numTasks = event.numTasks;
        stage.submissionTime = stage.submissionTime == null ? event.submissionTime : stage.submissionTime;
        stage.completionTime = event.time;
        if (event.time != null && stage.submissionTime != null) {
            stage.completionTime = Math.max(stage.submissionTime, event.time);
        }
        stage.error = event.error;
        // Tasks of an earlier attempt can finish a later one's partitions, so only the first must have them all.
        if (!event.failed && event.attemptId == 0) {
            run.losses.tasks += Math.max(0, event.numTasks - stage.totals.succeeded);
        }

        String key = key(event.stageId, event.attemptId);
        KeptStages kept = kept();
        kept.running.remove(key);
        String unranked = kept.rank(key, stage.totals.get(TaskColumn.DURATION));
        StageProfile lightest = unranked == null ? null : rows.get(RunTables.STAGE, unranked);
        if (unranked != null && lightest != null && lightest.old) {
            rows.delete(RunTables.STAGE, unranked);
        }
        return stage;
    }

    @Nullable
    StageProfile find(int stageId, int attemptId) {
        return rows.get(RunTables.STAGE, key(stageId, attemptId));
    }

    /** Returns a stage to change. One whose start was lost is made here. */
    StageProfile edit(int stageId, int attemptId) {
        String key = key(stageId, attemptId);
        return rows.edit(RunTables.STAGE, key, () -> {
            String displaced = RecentRows.admit(rows, run, RunTables.STAGE, key);
            if (displaced != null && !run.keepsAll) {
                retire(displaced);
            }
            StageProfile stage = new StageProfile();
            stage.stageId = stageId;
            stage.attemptId = attemptId;
            return stage;
        });
    }

    private void retire(String key) {
        StageProfile stage = rows.get(RunTables.STAGE, key);
        if (stage == null) {
            return;
        }
        KeptStages kept = kept();
        if (stage.status != Status.RUNNING && !kept.isHeavy(key)) {
            rows.delete(RunTables.STAGE, key);
            return;
        }
        rows.put(RunTables.STAGE, key, stage).old = true;
        if (stage.status == Status.RUNNING) {
            kept.running.add(key);
            if (kept.running.size() > KeptStages.MAX_RUNNING) {
                rows.delete(RunTables.STAGE, kept.running.remove(0));
            }
        }
    }

    private KeptStages kept() {
        return rows.edit(RunTables.KEPT_STAGES, run.runId, KeptStages::new);
    }

    private String key(int stageId, int attemptId) {
        return key(run.runId, stageId, attemptId);
    }

    static String key(String runId, int stageId, int attemptId) {
        return runId + "/" + Table.sortable(stageId) + "." + Table.sortable(attemptId);
    }
}
