package io.embertap.tuning;

import io.embertap.finding.Evidence;
import io.embertap.finding.Recommendation;
import io.embertap.profile.Profile;
import io.embertap.profile.StageProfile;
import io.embertap.profile.Status;
import io.embertap.protocol.Sizes;
import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.app.SparkSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A stage that is fit to be judged, with the settings under which it ran. */
final class TunedStage {
    static final String SHUFFLE_PARTITIONS = "spark.sql.shuffle.partitions";
    static final String INITIAL_PARTITIONS = "spark.sql.adaptive.coalescePartitions.initialPartitionNum";
    static final String ADVISORY_SIZE = "spark.sql.adaptive.advisoryPartitionSizeInBytes";
    static final String MAX_PARTITION_BYTES = "spark.sql.files.maxPartitionBytes";
    static final String DEFAULT_PARALLELISM = "spark.default.parallelism";
    static final String ADAPTIVE = "spark.sql.adaptive.enabled";

    final StageProfile stage;
    final SparkSettings settings;
    final int tasks;
    final int cores;

    private TunedStage(StageProfile stage, int tasks, Map<String, String> appSettings, int cores) {
        Map<String, String> merged = new HashMap<>(appSettings);
        merged.putAll(stage.sessionSettings);
        this.stage = stage;
        this.settings = new SparkSettings(merged);
        this.tasks = tasks;
        this.cores = Math.max(1, cores);
    }

    /** A retry runs only part of a stage, and with task ends or settings missing the figures would mislead. */
    static List<TunedStage> allOf(Profile profile) {
        Map<String, String> settings = profile.settings();
        List<TunedStage> stages = new ArrayList<>();
        for (StageProfile stage : profile.heaviestStages()) {
            Integer tasks = stage.numTasks;
            if (settings != null
                    && stage.status == Status.SUCCEEDED
                    && stage.attemptId == 0
                    && tasks != null
                    && tasks > 0
                    && stage.totals.succeeded >= tasks) {
                stages.add(new TunedStage(stage, tasks, settings, profile.run().peakCores));
            }
        }
        return stages;
    }

    long total(TaskColumn column) {
        return stage.totals.get(column);
    }

    boolean readsSqlShuffle() {
        return stage.parts.contains("ShuffledRowRDD");
    }

    boolean scansFiles() {
        return stage.parts.contains("FileScanRDD") && total(TaskColumn.SHUFFLE_READ_BYTES) == 0;
    }

    /** A stateful query's partition count is fixed by its checkpoint. */
    boolean keepsStreamingState() {
        return stage.parts.stream()
                .anyMatch(part -> part.startsWith("StateStore") || part.startsWith("ReadStateStore"));
    }

    /** Whether adaptive execution may merge this stage's small partitions. */
    boolean coalesces() {
        return readsSqlShuffle()
                && settings.flag(ADAPTIVE, true)
                && settings.flag("spark.sql.adaptive.coalescePartitions.enabled", true);
    }

    long advisoryBytes() {
        return settings.bytes(ADVISORY_SIZE, 1, 64 * Sizes.MIB);
    }

    long maxPartitionBytes() {
        return settings.bytes(MAX_PARTITION_BYTES, 1, 128 * Sizes.MIB);
    }

    /** Returns the setting that gave this stage its task count, or null if its code or AQE did. */
    @Nullable
    String partitionCountSetting() {
        if (keepsStreamingState()) {
            return null;
        } else if (readsSqlShuffle()) {
            String setting =
                    coalesces() && settings.text(INITIAL_PARTITIONS) != null ? INITIAL_PARTITIONS : SHUFFLE_PARTITIONS;
            return settings.number(setting, 200) == tasks ? setting : null;
        }
        boolean readsRddShuffle = stage.parts.contains("ShuffledRDD") || stage.parts.contains("CoGroupedRDD");
        return readsRddShuffle && settings.number(DEFAULT_PARALLELISM, 0) == tasks ? DEFAULT_PARALLELISM : null;
    }

    Evidence evidence() {
        return new Evidence().with("stageId", stage.stageId).with("tasks", tasks);
    }

    Recommendation recommend(String property, String value, String reason, Evidence evidence) {
        String where = stage.sessionSettings.containsKey(property)
                ? " The app sets this in its session, so change it there."
                : "";
        return new Recommendation(property, settings.text(property), value, reason + where, evidence.build());
    }
}
