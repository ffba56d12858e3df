package io.embertap.profile;

import static java.util.Objects.requireNonNullElse;

import io.embertap.protocol.Strings;
import io.embertap.protocol.TaskColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One attempt of a stage. */
public final class StageProfile {
    /** The metrics whose distribution over successful tasks is kept. */
    public static final List<TaskColumn> SKETCHED = List.of(
            TaskColumn.DURATION,
            TaskColumn.EXECUTOR_RUN_TIME,
            TaskColumn.JVM_GC_TIME,
            TaskColumn.PEAK_EXECUTION_MEMORY,
            TaskColumn.MEMORY_BYTES_SPILLED,
            TaskColumn.INPUT_BYTES,
            TaskColumn.INPUT_RECORDS,
            TaskColumn.SHUFFLE_READ_BYTES,
            TaskColumn.SHUFFLE_READ_RECORDS,
            TaskColumn.SHUFFLE_WRITE_BYTES);

    public static final int SLOW_TASKS_KEPT = 5;
    private static final int MAX_SIGNATURE_LENGTH = 400;

    public int stageId;
    public int attemptId;
    public Status status = Status.RUNNING;
    public @Nullable String name;
    public @Nullable Integer numTasks;
    public @Nullable Long submissionTime;
    public @Nullable Long completionTime;
    public @Nullable String error;
    public @Nullable Long sqlId;
    public @Nullable Integer shuffleId;
    public int resourceProfileId;
    public List<Integer> parentIds = List.of();
    public List<String> parts = List.of();

    /** The settings in which its SQL session differed from the app. */
    public Map<String, String> sessionSettings = Map.of();

    public TaskTotals totals = new TaskTotals();
    public Map<String, Sketch> sketches = new TreeMap<>();

    /** The successful tasks that ran longest, the slowest first. */
    public List<SlowTask> slowTasks = new ArrayList<>();

    /** The GPU samples that were taken while it ran. */
    public @Nullable GpuReadings gpuReadings;

    /** Whether it has left the window of recent stages, and is kept only as a heavy or running one. */
    public boolean old;

    /** What it is made of, which stays the same from run to run where its id does not. */
    public String signature() {
        // A line number moves with any edit above it.
        String site = requireNonNullElse(name, "").replaceAll(":\\d+$", "");
        return Strings.clip(
                parts.stream()
                                .filter(part -> !part.startsWith("WholeStageCodegen"))
                                .sorted()
                                .collect(Collectors.joining(","))
                        + " " + site,
                MAX_SIGNATURE_LENGTH);
    }

    public Sketch.Quantiles quantiles(TaskColumn column) {
        return sketches.getOrDefault(column.wireName, new Sketch()).quantiles();
    }

    /** One of a stage's slowest tasks. */
    public record SlowTask(
            long taskId,
            String executorId,
            long executorRunTime,
            long shuffleReadBytes,
            long inputBytes,
            long recordsRead,
            long jvmGcTime) {}
}
