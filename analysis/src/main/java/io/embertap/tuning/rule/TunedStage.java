package io.embertap.tuning.rule;

import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_BYTES;
import static java.util.Objects.requireNonNull;

import io.embertap.driver.config.SparkSettings;
import io.embertap.finding.Evidence;
import io.embertap.profile.StageProfile;
import io.embertap.profile.Status;
import io.embertap.protocol.TaskColumn;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A finished stage, with the settings under which it ran. */
public final class TunedStage {
    public final StageProfile stage;
    public final SparkSettings settings;
    public final int tasks;
    private final boolean adaptiveByDefault;

    TunedStage(StageProfile stage, Map<String, String> appSettings, boolean adaptiveByDefault) {
        Map<String, String> merged = new HashMap<>(appSettings);
        merged.putAll(stage.sessionSettings);
        this.stage = stage;
        this.settings = new SparkSettings(merged);
        this.tasks = requireNonNull(stage.numTasks);
        this.adaptiveByDefault = adaptiveByDefault;
    }

    /** A retry runs only part of a stage, and with task ends missing the figures would mislead. */
    boolean whole() {
        return stage.status == Status.SUCCEEDED && stage.attemptId == 0 && stage.totals.succeeded >= tasks;
    }

    public String name() {
        return "stage " + stage.stageId;
    }

    public long elapsedMs() {
        return stage.submissionTime == null || stage.completionTime == null
                ? 0
                : stage.completionTime - stage.submissionTime;
    }

    public long total(TaskColumn column) {
        return stage.totals.get(column);
    }

    public long median(TaskColumn column) {
        return stage.quantiles(column).p50();
    }

    public long largest(TaskColumn column) {
        return stage.quantiles(column).max();
    }

    public boolean readsSqlShuffle() {
        return has("ShuffledRowRDD") || has("ShuffledBatchRDD");
    }

    public boolean readsRddShuffle() {
        return has("ShuffledRDD") || has("CoGroupedRDD");
    }

    /** Whether adaptive execution merged or split the partitions that it read. */
    public boolean readsAdaptively() {
        return readsSqlShuffle()
                && stage.parts.stream().anyMatch(part -> part.matches(".*(AQEShuffleRead|CustomShuffleReader).*"));
    }

    public boolean joinsShuffles() {
        return readsSqlShuffle() && has("ZippedPartitionsRDD2");
    }

    public boolean scansFiles() {
        return (has("FileScanRDD") || has("GpuDataSourceRDD")) && total(SHUFFLE_READ_BYTES) == 0;
    }

    /** A stateful query's partition count is fixed by its checkpoint. */
    public boolean keepsStreamingState() {
        return stage.parts.stream()
                .anyMatch(part -> part.startsWith("StateStore") || part.startsWith("ReadStateStore"));
    }

    public boolean adaptive() {
        return settings.flag(Keys.ADAPTIVE, adaptiveByDefault);
    }

    /** Whether adaptive execution may merge this stage's small partitions. */
    public boolean coalesces() {
        return readsSqlShuffle() && adaptive() && settings.flag(Keys.COALESCE, true);
    }

    public long advisoryBytes() {
        return settings.bytes(Keys.ADVISORY_SIZE, 1, 64 * MIB);
    }

    public long maxPartitionBytes() {
        return settings.bytes(Keys.MAX_PARTITION_BYTES, 1, 128 * MIB);
    }

    /** The setting that says into how many partitions a query shuffles, before any are merged. */
    public String sqlPartitionSetting() {
        return coalesces() && settings.text(Keys.INITIAL_PARTITIONS) != null
                ? Keys.INITIAL_PARTITIONS
                : Keys.SHUFFLE_PARTITIONS;
    }

    public long sqlPartitions() {
        return settings.number(sqlPartitionSetting(), 200);
    }

    /** Returns the setting that gave this stage its task count, or null if its code or AQE did. */
    public @Nullable String partitionCountSetting() {
        if (keepsStreamingState()) {
            return null;
        } else if (readsSqlShuffle()) {
            return sqlPartitions() == tasks ? sqlPartitionSetting() : null;
        }
        return readsRddShuffle() && settings.number(Keys.DEFAULT_PARALLELISM, 0) == tasks
                ? Keys.DEFAULT_PARALLELISM
                : null;
    }

    public Evidence evidence() {
        return new Evidence().with("stageId", stage.stageId).with("tasks", tasks);
    }

    private boolean has(String part) {
        return stage.parts.contains(part);
    }
}
