package io.embertap.topology;

import io.embertap.capacity.Demand;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What the cluster stage tells this replica's watches: which partitions it owns, and which pods are drivers. */
final class WatchAssignment {
    private final Set<Integer> owned = ConcurrentHashMap.newKeySet();
    private final Map<String, Map<String, String>> driverPods = new ConcurrentHashMap<>();

    private final Map<String, WatchedDrivers> drivers = new ConcurrentHashMap<>();

    void take(int partition) {
        owned.add(partition);
    }

    void drop(int partition) {
        owned.remove(partition);
    }

    boolean owns(int partition) {
        return owned.contains(partition);
    }

    /** A client-mode driver's pod has none of Spark's labels, so only its listener can say whose it is. */
    void note(Demand demand) {
        Optional.ofNullable(drivers.get(demand.member().cluster())).ifPresent(watched -> watched.note(demand));
        Map<String, String> pods = driverPods.get(demand.member().cluster());
        if (pods != null && demand.placement().driverId != null) {
            String pod = demand.placement().queue + "/" + demand.placement().driverId;
            if (demand.left()) {
                pods.remove(pod, demand.member().appId());
            } else {
                pods.put(pod, demand.member().appId());
            }
        }
    }

    WatchedDrivers drivers(String cluster) {
        return drivers.computeIfAbsent(cluster, first -> new WatchedDrivers());
    }

    /** A live view. Only clusters that were asked for are kept. */
    Map<String, String> driverPods(String cluster) {
        return driverPods.computeIfAbsent(cluster, first -> new ConcurrentHashMap<>());
    }
}
