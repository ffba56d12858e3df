package io.embertap.cluster.file;

import static io.embertap.driver.config.Sizes.MIB;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.driver.app.Platform;
import io.embertap.profile.ClusterDescription;
import io.embertap.profile.Machine;
import io.embertap.protocol.Strings;
import io.embertap.tuning.shape.Machines;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The descriptions that the command lines of EMR, Dataproc and Databricks print. */
final class PlatformFiles {
    private static final String YARN_MEMORY = "yarn.nodemanager.resource.memory-mb";

    private final List<String> notes = new ArrayList<>();

    private PlatformFiles() {}

    /** Returns null if the file is none of these. */
    static @Nullable ClusterDescription read(JsonNode root) {
        PlatformFiles file = new PlatformFiles();
        if (root.has("Cluster")) {
            return file.emr(root.path("Cluster"));
        } else if (root.has("virtualClusterConfig")) {
            return file.dataprocOnGke(
                    root.at("/virtualClusterConfig/kubernetesClusterConfig/gkeClusterConfig/nodePoolTarget"));
        } else if (root.has("clusterName") && root.path("config").findValue("numCores") == null) {
            return file.dataproc(root.path("config"));
        }
        return root.has("node_type_id") || root.has("spark_version") ? file.databricks(root) : null;
    }

    private ClusterDescription emr(JsonNode cluster) {
        Map<Boolean, List<JsonNode>> byMaster = Stream.of("InstanceGroups", "InstanceFleets")
                .flatMap(kind -> cluster.path(kind).valueStream())
                .collect(Collectors.partitioningBy(group -> group.path("InstanceGroupType")
                        .asText(group.path("InstanceFleetType").asText())
                        .equals("MASTER")));
        List<JsonNode> workers = byMaster.getOrDefault(false, List.of());
        // An executor must fit the smallest kind of node.
        Machine worker = workers.stream()
                .flatMap(group -> group.findValuesAsText("InstanceType").stream())
                .flatMap(type -> Stream.ofNullable(machine(type)))
                .min(Comparator.comparingLong(Machine::memoryBytes))
                .orElse(null);
        Machine driver = byMaster.getOrDefault(true, List.of()).stream()
                .flatMap(group -> Machines.named(group.findPath("InstanceType").asText()).stream())
                .findFirst()
                .orElse(null);
        int count = workers.stream()
                .mapToInt(group -> group.path("RequestedInstanceCount").asInt())
                .sum();
        return describe(Platform.EMR, withContainers(worker, cluster.findPath(YARN_MEMORY)), driver, count);
    }

    private ClusterDescription dataproc(JsonNode config) {
        JsonNode workers = config.has("workerConfig") ? config.path("workerConfig") : config.path("masterConfig");
        return describe(
                Platform.DATAPROC,
                withContainers(google(workers, "machineTypeUri"), config.findPath("yarn:" + YARN_MEMORY)),
                Machines.named(lastPart(config.at("/masterConfig/machineTypeUri")))
                        .orElse(null),
                workers.path("numInstances").asInt()
                        + config.at("/secondaryWorkerConfig/numInstances").asInt());
    }

    private ClusterDescription dataprocOnGke(JsonNode pools) {
        Machine worker = pools.valueStream()
                .filter(pool -> pool.path("roles").toString().contains("SPARK_EXECUTOR"))
                .flatMap(pool -> Stream.ofNullable(google(pool.at("/nodePoolConfig/config"), "machineType")))
                .findFirst()
                .orElse(null);
        return describe(Platform.DATAPROC_GKE, worker, null, 0);
    }

    private ClusterDescription databricks(JsonNode cluster) {
        Platform platform = cluster.has("aws_attributes")
                ? Platform.DATABRICKS_AWS
                : cluster.has("azure_attributes") ? Platform.DATABRICKS_AZURE : Platform.DATABRICKS;
        return describe(
                platform,
                machine(cluster.path("node_type_id").asText()),
                Machines.named(cluster.path("driver_node_type_id").asText()).orElse(null),
                cluster.path("num_workers")
                        .asInt(cluster.at("/autoscale/max_workers").asInt()));
    }

    private @Nullable Machine google(JsonNode nodes, String typeField) {
        Machine machine = machine(lastPart(nodes.path(typeField)));
        JsonNode gpus = nodes.path("accelerators").path(0);
        if (machine == null || gpus.isMissingNode()) {
            return machine;
        }
        Long gpuMemory = Machines.gpuMemory(
                lastPart(gpus.has("acceleratorType") ? gpus.path("acceleratorType") : gpus.path("acceleratorTypeUri")));
        return new Machine(
                machine.type(),
                machine.cores(),
                machine.memoryBytes(),
                null,
                gpus.path("acceleratorCount").asInt(1),
                gpuMemory);
    }

    private @Nullable Machine machine(String type) {
        Optional<Machine> machine = Machines.named(type);
        if (machine.isEmpty() && !type.isEmpty()) {
            notes.add("The machine type " + Strings.clip(type, 80)
                    + " is not known. A file of its cores and memory would serve.");
        }
        return machine.orElse(null);
    }

    private ClusterDescription describe(
            Platform platform, @Nullable Machine worker, @Nullable Machine driver, int workers) {
        if (worker == null) {
            notes.add("The cluster file gives no machine shapes, so the executors that were observed are used.");
        }
        return new ClusterDescription(platform, worker, driver, workers > 0 ? workers : null, Set.of(), notes);
    }

    private static @Nullable Machine withContainers(@Nullable Machine machine, JsonNode mebibytes) {
        return machine == null || mebibytes.asInt() <= 0
                ? machine
                : new Machine(
                        machine.type(),
                        machine.cores(),
                        machine.memoryBytes(),
                        mebibytes.asInt() * MIB,
                        machine.gpus(),
                        machine.gpuMemoryBytes());
    }

    private static String lastPart(JsonNode uri) {
        return uri.asText().substring(uri.asText().lastIndexOf('/') + 1);
    }
}
