package io.embertap.harness;

import io.embertap.startup.Ports;
import java.io.IOException;
import java.util.List;

/** The configuration and the servers of a real YARN on loopback. */
public final class LocalYarn {
    public static final String NODE_MANAGER = "org.apache.hadoop.yarn.server.nodemanager.NodeManager";

    public final String webAddress = freeAddress();
    private final Hadoop hadoop;

    public LocalYarn(Hadoop hadoop) throws IOException {
        this.hadoop = hadoop;
        for (String address : List.of(
                "resourcemanager",
                "resourcemanager.scheduler",
                "resourcemanager.resource-tracker",
                "resourcemanager.admin",
                "nodemanager",
                "nodemanager.localizer",
                "nodemanager.webapp")) {
            yarn(address + ".address", freeAddress());
        }
        yarn("resourcemanager.webapp.address", webAddress);
        yarn("resourcemanager.hostname", Ports.LOOPBACK);
        // A master that was starting while the bench closed must give up.
        yarn("resourcemanager.connect.max-wait.ms", "30000");
        yarn("resourcemanager.connect.retry-interval.ms", "1000");
        yarn("scheduler.minimum-allocation-mb", "128");
        yarn("scheduler.increment-allocation-mb", "128");
        yarn("nodemanager.hostname", Ports.LOOPBACK);
        yarn("nodemanager.vmem-check-enabled", "false");
        yarn("nodemanager.disk-health-checker.enable", "false");
        yarn("nodemanager.env-whitelist", "JAVA_HOME,PATH,LC_ALL,SPARK_LOCAL_IP,SPARK_LOCAL_HOSTNAME");
        yarn("nodemanager.log-dirs", hadoop.home.resolve("logs").toString());
        hadoop.set("capacity-scheduler", "yarn.scheduler.capacity.root.queues", "default");
        hadoop.set("capacity-scheduler", "yarn.scheduler.capacity.root.default.capacity", "100");
    }

    public void startResourceManager(List<String> jvmOptions) throws IOException, InterruptedException {
        Hadoop.awaitLog(
                hadoop.start(jvmOptions, "org.apache.hadoop.yarn.server.resourcemanager.ResourceManager"),
                "Transitioned to active state");
    }

    /** Takes a process whose main class is, or runs, {@link #NODE_MANAGER}. */
    public Children.Child startNodeManager(Children children, ProcessBuilder node, int memoryMb)
            throws IOException, InterruptedException {
        yarn("nodemanager.resource.memory-mb", String.valueOf(memoryMb));
        Children.Child started = children.start("NodeManager", node);
        Hadoop.awaitLog(started, "Registered with ResourceManager");
        return started;
    }

    /** Sets a property of yarn-site, less its prefix. */
    public void yarn(String key, String value) throws IOException {
        hadoop.set("yarn-site", "yarn." + key, value);
    }

    private static String freeAddress() {
        return Ports.LOOPBACK + ":" + Ports.free();
    }
}
