package io.embertap.tuning.rule;

import io.embertap.protocol.ClusterManager;
import java.util.LinkedHashMap;
import java.util.Map;

/** Says how many executors to have, in the words of the app's cluster manager. */
public final class ExecutorCount {
    public static final String INSTANCES = "spark.executor.instances";
    public static final String CORES = "spark.cores.max";
    public static final String DYNAMIC = "spark.dynamicAllocation.enabled";
    public static final String MIN = "spark.dynamicAllocation.minExecutors";
    public static final String MAX = "spark.dynamicAllocation.maxExecutors";
    public static final String INITIAL = "spark.dynamicAllocation.initialExecutors";

    public static final String TRACKING = "spark.dynamicAllocation.shuffleTracking.enabled";
    public static final String IDLE_TIMEOUT = "spark.dynamicAllocation.executorIdleTimeout";

    private ExecutorCount() {}

    public static Map<String, String> of(TunedRun run, int executors, int coresEach) {
        if (run.settings.flag(DYNAMIC, false)) {
            Map<String, String> changes = new LinkedHashMap<>(Map.of(MAX, String.valueOf(executors)));
            // Spark refuses to start if any of these is above the maximum.
            changes.putAll(atMost(run, executors, MIN, INITIAL, INSTANCES));
            return changes;
        }
        // A standalone master goes by cores, and ignores the number of instances.
        return run.shape.manager() == ClusterManager.STANDALONE
                ? Map.of(CORES, String.valueOf(executors * coresEach))
                : Map.of(INSTANCES, String.valueOf(executors));
    }

    /** Lowers those of the counts that are set higher. */
    public static Map<String, String> atMost(TunedRun run, int executors, String... keys) {
        Map<String, String> changes = new LinkedHashMap<>();
        for (String key : keys) {
            if (run.settings.number(key, 0) > executors) {
                changes.put(key, String.valueOf(executors));
            }
        }
        return changes;
    }
}
