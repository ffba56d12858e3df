package io.embertap.tuning.shape;

import static io.embertap.driver.config.Sizes.MIB;
import static java.util.Objects.requireNonNullElse;

import io.embertap.driver.app.Platform;
import io.embertap.driver.config.SparkSettings;
import io.embertap.profile.ClusterDescription;
import io.embertap.profile.ExecutorProfile;
import io.embertap.profile.Machine;
import io.embertap.profile.Profile;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.ClusterManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The executors that a run had, and what is known of the machines under them.
 *
 * @param ephemeralNodes whether nodes come and go, so that their number is no limit
 * @param notes where these figures come from, if not all from the run
 */
public record Shape(
        Platform platform,
        ClusterManager manager,
        int executors,
        int executorCores,
        int executorGpus,
        int hosts,
        int executorsPerHost,
        boolean ephemeralNodes,
        @Nullable Machine worker,
        @Nullable Machine driver,
        @Nullable Integer workers,
        @Nullable Long gpuMemoryBytes,
        List<String> notes) {
    private static final Pattern LOCAL_CLUSTER =
            Pattern.compile("local-cluster\\[\\s*\\d+\\s*,\\s*(\\d{1,4})\\s*,\\s*(\\d{1,7})\\s*]");
    private static final String DATABRICKS_TAGS = "spark.databricks.clusterUsageTags.";

    public static Shape of(Profile profile, List<ExecutorProfile> all, SparkSettings settings) {
        RunProfile run = profile.run();
        ClusterDescription file = profile.cluster();
        List<ExecutorProfile> executors =
                all.stream().filter(executor -> executor.cores != null).toList();
        Map<String, List<ExecutorProfile>> byHost =
                executors.stream().collect(Collectors.groupingBy(executor -> requireNonNullElse(executor.host, "")));
        String master = settings.textOr("spark.master", "");
        Platform platform = Platform.of(run.app);
        ClusterManager manager = master.startsWith("yarn") ? ClusterManager.YARN : run.app.placement.manager;
        Machine worker = Optional.ofNullable(file.worker())
                .or(() -> Machines.named(settings.textOr(DATABRICKS_TAGS + "clusterNodeType", "")))
                .or(() -> localClusterWorker(master))
                .orElse(null);
        Machine driver = Optional.ofNullable(file.driver())
                .or(() -> Machines.named(settings.textOr(DATABRICKS_TAGS + "driverNodeType", "")))
                .orElse(null);
        Long gpuMemory = Optional.ofNullable(worker)
                .map(Machine::gpuMemoryBytes)
                .or(() -> profile.gpuUsage().devices.values().stream()
                        .map(device -> device.latest.memoryTotalBytes)
                        .filter(Objects::nonNull)
                        .min(Long::compare))
                .orElse(null);
        List<String> notes = new ArrayList<>(file.notes());
        if (file.platform() != null && file.platform() != platform) {
            notes.add("The cluster file describes " + file.platform().id() + ", and the advice is for "
                    + run.app.platform + ".");
        }
        // On Kubernetes an executor's host is its pod, so hosts say nothing of nodes.
        boolean ephemeral = manager == ClusterManager.KUBERNETES
                || platform.nodes != Platform.Nodes.MACHINES
                || (byHost.size() > run.peakExecutors && run.peakExecutors > 0);
        return new Shape(
                platform,
                manager,
                run.peakExecutors,
                commonest(executors, executor -> requireNonNullElse(executor.cores, 0)),
                commonest(executors, executor -> requireNonNullElse(executor.gpus, 0)),
                byHost.size(),
                byHost.values().stream().mapToInt(Shape::mostAtOnce).max().orElse(0),
                ephemeral,
                worker,
                driver,
                file.workers(),
                gpuMemory,
                notes);
    }

    public boolean local() {
        return manager == ClusterManager.LOCAL;
    }

    /** Whether a process is killed when it outgrows its heap and overhead. */
    public boolean contained() {
        return !platform.isDatabricks()
                && (manager == ClusterManager.YARN
                        || manager == ClusterManager.KUBERNETES
                        || platform.nodes == Platform.Nodes.SERVERLESS);
    }

    public boolean inCloud() {
        return platform.vendor != Platform.Vendor.APACHE;
    }

    private static Optional<Machine> localClusterWorker(String master) {
        Matcher size = LOCAL_CLUSTER.matcher(master);
        if (!size.matches()) {
            return Optional.empty();
        }
        long memory = Long.parseLong(size.group(2)) * MIB;
        return Optional.of(new Machine(null, Math.max(1, Integer.parseInt(size.group(1))), memory, memory, 0, null));
    }

    private static int commonest(List<ExecutorProfile> executors, Function<ExecutorProfile, Integer> figure) {
        return executors.stream()
                .collect(Collectors.groupingBy(figure, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(0);
    }

    private static int mostAtOnce(List<ExecutorProfile> executors) {
        Map<Long, Integer> changes = new TreeMap<>();
        for (ExecutorProfile executor : executors) {
            changes.merge(requireNonNullElse(executor.addTime, 0L), 1, Integer::sum);
            changes.merge(requireNonNullElse(executor.removeTime, Long.MAX_VALUE), -1, Integer::sum);
        }
        int alive = 0;
        int most = 0;
        for (int change : changes.values()) {
            alive += change;
            most = Math.max(most, alive);
        }
        return most;
    }
}
