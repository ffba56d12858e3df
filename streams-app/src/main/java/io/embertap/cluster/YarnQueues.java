package io.embertap.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.capacity.Amounts;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.DriverLimit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The queues of the Capacity or the Fair scheduler, as quotas and limits on masters. */
final class YarnQueues {
    private static final int UNLIMITED = Integer.MAX_VALUE;

    final boolean fair;

    /** Users' limits have nothing charged to them yet. */
    final List<Capacity.Quota> quotas = new ArrayList<>();

    final List<DriverLimit> driverLimits = new ArrayList<>();

    /** What each leaf queue holds, by its path. */
    final Map<String, Amounts> used = new TreeMap<>();

    private final Map<String, String> pathByName = new HashMap<>();
    private final Amounts cluster;
    private final boolean countsCores;

    YarnQueues(JsonNode scheduler, Amounts cluster) {
        this.cluster = cluster;
        fair = scheduler.has("rootQueue");
        // The API does not name Capacity's calculator. The default one counts memory alone, and gives every limit one
        // core.
        countsCores = fair
                || scheduler.findValues("AMResourceLimit").stream()
                        .anyMatch(limit -> limit.path("vCores").asLong() > 1);
        if (fair) {
            addFair(scheduler.path("rootQueue"), cluster.minus(YarnSizes.of(scheduler.at("/rootQueue/usedResources"))));
        } else {
            long clusterUsed = scheduler
                    .at("/queues/queue")
                    .valueStream()
                    .mapToLong(queue -> usedIn(queue).get(Amounts.MEMORY))
                    .sum();
            addAppLimit("root", "max-parallel-apps", scheduler.path("maxParallelApps"));
            scheduler.at("/queues/queue").forEach(queue -> addCapacity(queue, "root", clusterUsed));
        }
    }

    /** Leaves out what the scheduler does not count. */
    Amounts counted(Amounts amounts) {
        return countsCores ? amounts : YarnSizes.memory(amounts.get(Amounts.MEMORY));
    }

    /** Before Hadoop 3.3, the Capacity scheduler gives an app's queue by its last name. */
    String pathOf(String queue) {
        return pathByName.getOrDefault(queue, queue);
    }

    private void addFair(JsonNode queue, Amounts free) {
        String path = queue.path("queueName").asText();
        Amounts most = YarnSizes.of(queue.path("maxResources"));
        Amounts holds = YarnSizes.of(queue.path("usedResources"));
        addQuota(path, "maxResources", most, holds);
        addAppLimit(path, "maxRunningApps", queue.path("maxApps"));
        queue.at("/childQueues/queue").forEach(child -> addFair(child, free));
        if (queue.has("numActiveApps")) {
            used.put(path, holds);
            // Where the fair share has none of a resource, what is free stands in for it.
            Map<String, Long> shares = new TreeMap<>(most.min(free).byName());
            Amounts fairShare = YarnSizes.of(queue.path("fairResources"));
            shares.replaceAll((name, left) -> fairShare.get(name) > 0 ? fairShare.get(name) : left);
            Amounts base = new Amounts(shares);
            // It reads 0 where the share is switched off, and until the queue's first app.
            Amounts limit = YarnSizes.of(queue.path("amMaxResources"));
            driverLimits.add(new DriverLimit(
                    path,
                    "",
                    "maxAMShare",
                    limit.get(Amounts.MEMORY) > 0 ? limit : Amounts.NONE,
                    null,
                    new DriverLimit.Share(YarnSizes.of(queue.path("amUsedResources")), base, base)));
        }
    }

    private void addCapacity(JsonNode queue, String parent, long clusterUsed) {
        String name = queue.path("queueName").asText();
        String path = queue.path("queuePath").asText(parent + "." + name);
        Amounts most = size(queue, "maxEffectiveCapacity", "absoluteMaxCapacity");
        Amounts holds = usedIn(queue);
        addQuota(path, "maximum-capacity", most, holds);
        addAppLimit(path, "max-parallel-apps", queue.path("maxParallelApps"));
        queue.at("/queues/queue").forEach(child -> addCapacity(child, path, clusterUsed));
        if (queue.has("AMResourceLimit")) {
            pathByName.put(name, path);
            used.put(path, holds);
            long left = cluster.get(Amounts.MEMORY) - clusterUsed + holds.get(Amounts.MEMORY);
            addLeafLimits(queue, path, most.get(Amounts.MEMORY), left);
        }
    }

    /** The reported limits move with the load, so each is taken at the most that it can be. */
    private void addLeafLimits(JsonNode queue, String path, long most, long leftByOthers) {
        long assured = size(queue, "minEffectiveCapacity", "absoluteCapacity").get(Amounts.MEMORY);
        double factor = queue.path("userLimitFactor").asDouble();
        long perUser = factor <= 0 || assured == 0 ? most : Math.min(most, (long) (assured * factor));
        for (JsonNode user : queue.at("/users/user")) {
            long weighted =
                    (long) (perUser * Math.max(1, user.path("userWeight").asDouble()));
            Amounts limit = YarnSizes.memory(Math.max(
                    weighted, YarnSizes.of(user.path("userResourceLimit")).get(Amounts.MEMORY)));
            String name = user.path("username").asText();
            if (limit.get(Amounts.MEMORY) < most) {
                quotas.add(new Capacity.Quota(path, "user " + name, limit, limit, name));
            }
        }
        long masters = Math.max(YarnSizes.of(queue.path("AMResourceLimit")).get(Amounts.MEMORY), (long)
                (most * queue.path("configuredMaxAMResourceLimit").asDouble()));
        long base = Math.max(assured, Math.min(most, leftByOthers));
        driverLimits.add(new DriverLimit(
                path,
                "",
                "maximum-am-resource-percent",
                YarnSizes.memory(masters),
                null,
                new DriverLimit.Share(
                        counted(YarnSizes.of(queue.path("usedAMResource"))),
                        partWith(base),
                        partWith(Math.min(base, perUser)))));
    }

    /** The part of the cluster that has so much memory. */
    private Amounts partWith(long memory) {
        return counted(YarnSizes.part(cluster, (double) memory / Math.max(1, cluster.get(Amounts.MEMORY))));
    }

    /** Only what is less than the cluster limits anything that the nodes do not. */
    private void addQuota(String path, String name, Amounts most, Amounts holds) {
        Map<String, Long> hard = new TreeMap<>(counted(most).byName());
        hard.entrySet().removeIf(limit -> limit.getValue() >= cluster.get(limit.getKey()));
        if (!hard.isEmpty()) {
            quotas.add(new Capacity.Quota(path, name, new Amounts(hard), new Amounts(hard).minus(holds)));
        }
    }

    private void addAppLimit(String path, String name, JsonNode apps) {
        if (apps.asInt(UNLIMITED) != UNLIMITED) {
            driverLimits.add(DriverLimit.ofCount(path, name, apps.asInt()));
        }
    }

    /** Before Hadoop 3.1 there are only percentages. */
    private Amounts size(JsonNode queue, String resource, String percent) {
        Amounts size = YarnSizes.of(queue.path(resource));
        return size.get(Amounts.MEMORY) > 0
                ? size
                : YarnSizes.part(cluster, queue.path(percent).asDouble() / 100);
    }

    /** Capacity counts reserved room as used, though no app has it yet. */
    private static Amounts usedIn(JsonNode queue) {
        Amounts reserved = queue.at("/resources/resourceUsagesByPartition")
                .valueStream()
                .filter(partition -> partition.path("partitionName").asText().isEmpty())
                .map(partition -> YarnSizes.of(partition.path("reserved")))
                .reduce(Amounts.NONE, Amounts::plus);
        return YarnSizes.of(queue.path("resourcesUsed")).minus(reserved);
    }
}
