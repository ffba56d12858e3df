package io.embertap.driver.app;

import io.embertap.driver.config.SparkSettings;
import io.embertap.driver.text.Scrubber;
import io.embertap.protocol.ClusterManager;
import io.embertap.protocol.Placement;
import java.util.Map;

/** Works out where an app competes for resources. Unset settings are absent, so Spark's defaults are filled in. */
public final class Placements {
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
        resources.cores = ProcessSizes.cores(
                manager == ClusterManager.KUBERNETES
                        ? settings.text("spark.kubernetes." + role + ".request.cores", cores)
                        : settings.text(cores));
        // A standalone executor with no size of its own takes what a worker has free.
        if (resources.cores == null && !(manager == ClusterManager.STANDALONE && role.equals("executor"))) {
            resources.cores = 1.0;
        }
        resources.heapBytes = ProcessSizes.heap(settings, role);
        double gpus = settings.fraction("spark." + role + ".resource.gpu.amount", -1);
        resources.gpus = gpus < 0 ? null : gpus;
        if (manager == ClusterManager.KUBERNETES && role.equals("executor")) {
            resources.podMemoryBytes = resources.heapBytes
                    + ProcessSizes.overhead(settings, Platform.of(settings), role, resources.heapBytes)
                    + ProcessSizes.forTasks(settings, manager);
            resources.limitCores = ProcessSizes.cores(settings.text("spark.kubernetes.executor.limit.cores"));
            resources.gpuVendor = settings.text("spark.executor.resource.gpu.vendor");
        }
        return resources;
    }
}
