package io.embertap.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.embertap.profile.Sketch;
import io.embertap.profile.StageProfile;
import io.embertap.profile.Status;
import io.embertap.protocol.TaskColumn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One attempt of a stage.
 *
 * @param shape the same for stages that are made of the same parts, in any run
 */
public record StageDetail(
        int stageId,
        int attemptId,
        Status status,
        @Nullable String name,
        @Nullable Integer numTasks,
        @Nullable Long submissionTime,
        @Nullable Long completionTime,
        @Nullable Long durationMs,
        @Nullable String error,
        @Nullable Long sqlId,
        List<Integer> parentIds,
        @JsonUnwrapped TaskFigures totals,
        @Nullable GpuFigures gpu,
        Map<String, Sketch.Quantiles> quantiles,
        StageProfile.@Nullable SlowTask slowestTask,
        @Nullable String shape) {

    static StageDetail of(StageProfile stage) {
        Map<String, Sketch.Quantiles> quantiles = new LinkedHashMap<>();
        for (TaskColumn column : StageProfile.SKETCHED) {
            if (stage.sketches.containsKey(column.wireName)) {
                quantiles.put(TaskFigures.nameOf(column), stage.quantiles(column));
            }
        }
        return new StageDetail(
                stage.stageId,
                stage.attemptId,
                stage.status,
                stage.name,
                stage.numTasks,
                stage.submissionTime,
                stage.completionTime,
                Work.between(stage.submissionTime, stage.completionTime),
                stage.error,
                stage.sqlId,
                stage.parentIds,
                TaskFigures.of(stage.totals),
                GpuFigures.ifAny(stage.totals, stage.gpuReadings),
                quantiles,
                stage.slowTasks.isEmpty() ? null : stage.slowTasks.get(0),
                Integer.toHexString(stage.signature().hashCode()));
    }

    /** Null until a task has succeeded. */
    public Sketch.@Nullable Quantiles quantilesOf(TaskColumn column) {
        return quantiles.get(TaskFigures.nameOf(column));
    }
}
