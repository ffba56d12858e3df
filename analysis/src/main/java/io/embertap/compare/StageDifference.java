package io.embertap.compare;

import static io.embertap.protocol.TaskColumn.DISK_BYTES_SPILLED;
import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_BYTES;

import io.embertap.api.StageDetail;
import io.embertap.protocol.TaskColumn;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One kind of stage in both runs. A side is absent if its run has none such.
 *
 * @param differenceMs b's task time less a's
 */
public record StageDifference(
        @Nullable String name, @Nullable Side a, @Nullable Side b, long differenceMs) {
    /** The sums over a run's stages of the kind. The ids are those of the heaviest. */
    public record Side(
            int stageId, @Nullable Long sqlId, long tasks, long taskTimeMs, long readBytes, long spilledBytes) {}

    static StageDifference of(Match<StageDetail> match) {
        return new StageDifference(
                (match.b().isEmpty() ? match.a() : match.b()).get(0).name(),
                side(match.a()),
                side(match.b()),
                sum(match.b(), EXECUTOR_RUN_TIME) - sum(match.a(), EXECUTOR_RUN_TIME));
    }

    private static @Nullable Side side(List<StageDetail> stages) {
        return stages.stream()
                .max(Comparator.comparingLong(stage -> stage.totals().get(EXECUTOR_RUN_TIME)))
                .map(heaviest -> new Side(
                        heaviest.stageId(),
                        heaviest.sqlId(),
                        stages.stream()
                                .mapToLong(stage -> stage.totals().succeeded())
                                .sum(),
                        sum(stages, EXECUTOR_RUN_TIME),
                        sum(stages, INPUT_BYTES) + sum(stages, SHUFFLE_READ_BYTES),
                        sum(stages, DISK_BYTES_SPILLED)))
                .orElse(null);
    }

    private static long sum(List<StageDetail> stages, TaskColumn column) {
        return stages.stream().mapToLong(stage -> stage.totals().get(column)).sum();
    }
}
