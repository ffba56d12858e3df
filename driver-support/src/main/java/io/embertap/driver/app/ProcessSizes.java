package io.embertap.driver.app;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.driver.config.Sizes.MIB;

import io.embertap.driver.config.SparkSettings;
import io.embertap.protocol.ClusterManager;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What Spark asks a cluster manager for, for one process. Its role is "driver" or "executor". */
public final class ProcessSizes {
    private static final Pattern CPU_QUANTITY = Pattern.compile("(\\d{1,9}\\.?\\d{0,9}|\\.\\d{1,9})(m?)");

    private ProcessSizes() {}

    public static long heap(SparkSettings settings, String role) {
        return settings.bytes("spark." + role + ".memory", MIB, GIB);
    }

    /** What a container has beside this heap. */
    public static long overhead(SparkSettings settings, Platform platform, String role, long heap) {
        String key = "spark." + role + ".memoryOverhead";
        double usual = language(settings).matches("python|r") ? 0.4 : 0.1;
        double factor =
                settings.fraction(key + "Factor", settings.fraction("spark.kubernetes.memoryOverheadFactor", usual));
        if (platform.vendor == Platform.Vendor.EMR) {
            // Amazon's build reads keys of its own, and does not say which wins. Too large a guess starves nothing.
            String own = platform == Platform.EMR_SERVERLESS ? "spark.emr-serverless" : "spark.yarn." + role;
            factor = Math.max(factor, settings.fraction(own + ".memoryOverheadFactor", 0));
        }
        long least = settings.bytes("spark." + role + ".minMemoryOverhead", MIB, 384 * MIB);
        long byFactor = Math.max(least, (long) (factor * heap) / MIB * MIB);
        return settings.bytes(key, MIB, settings.bytes("spark.yarn." + role + ".memoryOverhead", MIB, byFactor));
    }

    /** The off-heap and Python memory of a process that runs tasks. A pod has the latter only in a Python app. */
    public static long forTasks(SparkSettings settings, ClusterManager manager) {
        boolean offHeap = settings.flag("spark.memory.offHeap.enabled", false);
        boolean python =
                manager != ClusterManager.KUBERNETES || language(settings).equals("python");
        return (offHeap ? settings.bytes("spark.memory.offHeap.size", 1, 0) : 0)
                + (python ? settings.bytes("spark.executor.pyspark.memory", MIB, 0) : 0);
    }

    /** From Spark 4.3 on, it may be a fraction. */
    public static double taskCpus(SparkSettings settings) {
        double cpus = settings.fraction("spark.task.cpus", 1);
        return cpus == 0 ? 1 : Math.max(0.01, Math.min(Short.MAX_VALUE, cpus));
    }

    /** Reads cores as Kubernetes writes them, such as {@code 2} or {@code 500m}. */
    public static @Nullable Double cores(@Nullable String text) {
        Matcher quantity = CPU_QUANTITY.matcher(text == null ? "" : text);
        return quantity.matches()
                ? Double.parseDouble(quantity.group(1)) / (quantity.group(2).isEmpty() ? 1 : 1000)
                : null;
    }

    private static String language(SparkSettings settings) {
        return settings.textOr("spark.kubernetes.resource.type", "");
    }
}
