package io.embertap.protocol;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One reading of one GPU. What the device does not report is absent. */
public final class GpuSample implements Event {
    @Text(Text.Kind.ID)
    public String executorId = "";

    @Text(Text.Kind.ID)
    public String uuid = "";

    @Text(Text.Kind.ID)
    public @Nullable String name;

    /** The time that this reading stands for. */
    public long intervalMs;

    /** False if the executor sees several GPUs, and Spark has not said which one it uses. */
    public boolean assigned;

    /** The stage attempts of which the executor was running tasks. */
    public List<Stage> stages = new ArrayList<>();

    /** The share of the last moment in which any kernel ran. */
    public @Nullable Integer utilizationPercent;

    public @Nullable Long memoryUsedBytes;
    public @Nullable Long memoryTotalBytes;
    public @Nullable Double powerWatts;
    public @Nullable Double powerLimitWatts;
    public @Nullable Integer temperatureCelsius;

    /** What held its clocks down: {@code power_cap}, {@code thermal} or {@code hardware}. */
    @Text(Text.Kind.ID)
    public @Nullable List<String> throttledBy;

    /** One attempt of a stage. */
    public static final class Stage {
        public int stageId;
        public int attemptId;
    }
}
