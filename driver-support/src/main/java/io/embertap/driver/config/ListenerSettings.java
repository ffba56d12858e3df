package io.embertap.driver.config;

import io.embertap.driver.app.AppDescriber;
import io.embertap.driver.text.TextMode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An app's {@link ListenerKeys}. A bad value is noted and replaced by its default: it must not stop a job. */
public final class ListenerSettings {
    public final Map<String, String> all = new HashMap<>();
    public final SparkSettings spark = new SparkSettings(all);

    /** One sentence for each value that could not be used. */
    public final List<String> problems = new ArrayList<>();

    public final boolean enabled;
    public final String cluster;
    public final String topicPrefix;
    public final TextMode text;
    public final long heartbeatMs;
    public final long bufferBytes;
    public final long maxShuffleCells;
    public final Map<String, String> kafka;

    /** Null leaves it to whether the app uses a GPU. */
    public final @Nullable Boolean gpuSampling;

    public final String gpuCommand;
    public final long gpuIntervalMs;
    public final boolean flames;
    public final long flameIntervalMs;

    public ListenerSettings(Map<String, String> sparkSettings) {
        all.putAll(sparkSettings);
        enabled = spark.get(ListenerKeys.ENABLED);
        cluster = spark.get(ListenerKeys.CLUSTER);
        topicPrefix = spark.get(ListenerKeys.TOPIC_PREFIX);
        text = TextMode.of(spark);
        heartbeatMs = spark.get(ListenerKeys.HEARTBEAT_INTERVAL);
        bufferBytes = spark.get(ListenerKeys.BUFFER_SIZE);
        maxShuffleCells = spark.get(ListenerKeys.MAX_SHUFFLE_CELLS);
        kafka = spark.under(ListenerKeys.KAFKA);
        gpuSampling = ValueType.FLAG.parse(spark.get(ListenerKeys.GPU_SAMPLING)).orElse(null);
        gpuCommand = spark.get(ListenerKeys.GPU_COMMAND);
        gpuIntervalMs = spark.get(ListenerKeys.GPU_INTERVAL);
        flames = spark.get(ListenerKeys.FLAME_ENABLED);
        flameIntervalMs = spark.get(ListenerKeys.FLAME_INTERVAL);

        for (Setting<?> setting : ListenerKeys.ALL.members()) {
            if (spark.text(setting.key) != null && !spark.find(setting).isPresent()) {
                String used = setting == ListenerKeys.TEXT ? "none" : setting.fallback;
                problems.add(setting.key + " must be " + setting.type.expected + "; using "
                        + (setting == ListenerKeys.STALL_AFTER ? "the service's" : used.isEmpty() ? "none" : used));
            }
        }
        if (spark.under(ListenerKeys.LABELS).size() > AppDescriber.MAX_LABELS) {
            problems.add(ListenerKeys.LABELS + "* has more than " + AppDescriber.MAX_LABELS
                    + " labels; using the first by name");
        }
    }
}
