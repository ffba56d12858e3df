package io.embertap.protocol.app;

import io.embertap.protocol.ClusterManager;
import io.embertap.protocol.Placement;
import io.embertap.protocol.Sizes;
import io.embertap.protocol.text.Scrubber;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Works out where an app competes for resources. Unset settings are absent, so Spark's defaults are filled in. */
public final class Placements {
    private static final Pattern CPU_QUANTITY = Pattern.compile("(\\d{1,9}\\.?\\d{0,9}|\\.\\d{1,9})(m?)");

    private Placements() {}

    /** Whether the app asks for executors from its start, before it has any job. */
    public static boolean wantsExecutorsAtStart(SparkSettings settings) {
        if (!settings.flag("spark.dynamicAllocation.enabled", false)) {
            return settings.number("spark.executor.instances", 1) > 0;
        }
        return settings.number("spark.dynamicAllocation.minExecutors", 0) > 0
                || settings.number("spark.dynamicAllocation.initialExecutors", 0) > 0
                || settings.number("spark.executor.instances", 0) > 0;
    }

    static Placement of(SparkSettings settings, Scrubber scrubber) {
        Placement placement = new Placement();
        String master = settings.textOr("spark.master", "");
        boolean clusterMode = settings.textOr("spark.submit.deployMode", "").equals("cluster");
        if (master.equals("local") || master.startsWith("local[")) {
            placement.manager = ClusterManager.LOCAL;
            return placement;
        } else if (master.startsWith("k8s://")) {
            placement.manager = ClusterManager.KUBERNETES;
            placement.queue = scrubber.name(settings.textOr("spark.kubernetes.namespace", "default"));
            placement.driverId = settings.text("spark.kubernetes.driver.pod.name");
            Map<String, String> selector = settings.under("spark.kubernetes.node.selector.");
            selector.putAll(settings.under("spark.kubernetes.executor.node.selector."));
            placement.nodes = selector.isEmpty() ? "" : scrubber.name(selector.toString());
            // In its pod, a cluster-mode driver is submitted again in client mode.
            placement.driverInCluster = settings.flag("spark.kubernetes.submitInDriver", false)
                    || settings.text("spark.kubernetes.driver.pod.name") != null;
        } else if (master.equals("yarn")) {
            placement.manager = ClusterManager.YARN;
            placement.queue = scrubber.name(settings.textOr("spark.yarn.queue", "default"));
            placement.nodes = scrubber.name(settings.textOr("spark.yarn.executor.nodeLabelExpression", ""));
            placement.driverInCluster = clusterMode;
        } else if (master.startsWith("spark://") || master.startsWith("local-cluster")) {
            placement.manager = ClusterManager.STANDALONE;
            placement.nodes = scrubber.name(master);
            placement.driverInCluster = clusterMode;
        }
        placement.driver = resources(settings, "driver", placement.manager);
        placement.executor = resources(settings, "executor", placement.manager);
        return placement;
    }

    private static Placement.Resources resources(SparkSettings settings, String role, ClusterManager manager) {
        Placement.Resources resources = new Placement.Resources();
        String cores = "spark." + role + ".cores";
        resources.cores = quantity(
                manager == ClusterManager.KUBERNETES
                        ? settings.text("spark.kubernetes." + role + ".request.cores", cores)
                        : settings.text(cores));
        // A standalone executor with no size of its own takes what a worker has free.
        if (resources.cores == null && !(manager == ClusterManager.STANDALONE && role.equals("executor"))) {
            resources.cores = 1.0;
        }
        resources.heapBytes = settings.bytes("spark." + role + ".memory", Sizes.MIB, Sizes.GIB);
        double gpus = settings.fraction("spark." + role + ".resource.gpu.amount", -1);
        resources.gpus = gpus < 0 ? null : gpus;
        if (manager == ClusterManager.KUBERNETES && role.equals("executor")) {
            resources.podMemoryBytes = executorPodMemory(settings, resources.heapBytes);
            resources.limitCores = quantity(settings.text("spark.kubernetes.executor.limit.cores"));
            resources.gpuVendor = settings.text("spark.executor.resource.gpu.vendor");
        }
        return resources;
    }

    private static long executorPodMemory(SparkSettings settings, long heap) {
        double factor = settings.fraction(
                "spark.executor.memoryOverheadFactor", settings.fraction("spark.kubernetes.memoryOverheadFactor", 0.1));
        long byFactor = Sizes.MIB * (long) (factor * heap / Sizes.MIB);
        long least = settings.bytes("spark.executor.minMemoryOverhead", Sizes.MIB, 384 * Sizes.MIB);
        long overhead = settings.bytes("spark.executor.memoryOverhead", Sizes.MIB, Math.max(byFactor, least));
        long offHeap = settings.flag("spark.memory.offHeap.enabled", false)
                ? settings.bytes("spark.memory.offHeap.size", 1, 0)
                : 0;
        boolean python = settings.textOr("spark.kubernetes.resource.type", "").equals("python");
        return heap + overhead + offHeap + (python ? settings.bytes("spark.executor.pyspark.memory", Sizes.MIB, 0) : 0);
    }

    private static @Nullable Double quantity(@Nullable String text) {
        Matcher quantity = CPU_QUANTITY.matcher(text == null ? "" : text);
        return quantity.matches()
                ? Double.parseDouble(quantity.group(1)) / (quantity.group(2).isEmpty() ? 1 : 1000)
                : null;
    }
}
