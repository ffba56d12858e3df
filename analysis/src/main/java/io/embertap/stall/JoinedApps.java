package io.embertap.stall;

import io.embertap.capacity.Capacity;
import io.embertap.capacity.Demand;
import io.embertap.capacity.WatchedApp;
import io.embertap.capacity.graph.WaitGraph.Role;
import io.embertap.protocol.ClusterManager;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Joins a snapshot to the apps' demand. Where it is unsure whether an app will end, it assumes so: that pages nobody. */
final class JoinedApps {
    private final ClusterState cluster;
    private final Capacity capacity;
    private final ClusterMemory memory;

    private JoinedApps(ClusterState cluster, Capacity capacity) {
        this.cluster = cluster;
        this.capacity = capacity;
        memory = cluster.memory();
    }

    static List<JoinedApp> join(ClusterState cluster, Capacity capacity) {
        return new JoinedApps(cluster, capacity).join();
    }

    /** By app id. */
    static Map<String, Demand> heard(List<Demand> demands, Capacity capacity) {
        Map<String, Demand> heard = new TreeMap<>();
        demands.stream()
                .filter(app -> app.presence() == Demand.Presence.HEARD && app.placement().manager == capacity.manager())
                .forEach(app -> heard.put(app.member().appId(), app));
        return heard;
    }

    private List<JoinedApp> join() {
        Map<String, Demand> heard = heard(cluster.apps(), capacity);
        List<WatchedApp> watchedApps = switch (capacity.manager()) {
            case STANDALONE -> StandaloneApps.link(capacity, heard);
            case KUBERNETES -> withUncreatedExecutors(heard);
            case YARN, LOCAL, OTHER -> capacity.watchedApps();
        };

        ClusterMemory.track(
                memory.withoutExecutorSince,
                watchedApps.stream()
                        .filter(watched -> watched.executors() == 0 && !hasNoPlace(watched))
                        .map(WatchedApp::id)
                        .collect(Collectors.toSet()),
                cluster.capacityAt());
        memory.startingAt.entrySet().removeIf(seen -> {
            Demand demand = heard.get(seen.getKey());
            return demand == null
                    || !demand.starved()
                    || cluster.capacityAt() - seen.getValue() > demand.stallAfterMs();
        });
        // A driver that is being stopped falls silent or ends before its cluster lets go of it.
        Map<String, Demand> runs = new HashMap<>();
        for (Demand app : cluster.apps().stream()
                .sorted(Comparator.comparingLong(each -> each.signs().heardAt()))
                .toList()) {
            runs.put(app.member().appId(), app);
            if (app.placement().manager == ClusterManager.STANDALONE && app.placement().driverId != null) {
                runs.put(app.placement().driverId, app);
            }
        }
        runs.putAll(heard);
        // The youngest come first, so that of equal victims they are chosen.
        return watchedApps.stream()
                .sorted(Comparator.comparingLong(WatchedApp::createdAt)
                        .thenComparing(WatchedApp::id)
                        .reversed())
                .map(watched -> classify(watched, heard.get(watched.id()), runs.get(watched.id())))
                .toList();
    }

    /** A quota refuses the pod itself, so what such an app needs is known only from its settings. */
    private List<WatchedApp> withUncreatedExecutors(Map<String, Demand> heard) {
        Map<String, WatchedApp> watchedApps = new LinkedHashMap<>();
        capacity.watchedApps().forEach(watched -> watchedApps.put(watched.id(), watched));
        heard.forEach((appId, demand) -> {
            WatchedApp seen = watchedApps.getOrDefault(
                    appId,
                    new WatchedApp(
                            appId,
                            demand.placement().queue,
                            null,
                            null,
                            demand.signs().startTime(),
                            0,
                            List.of(),
                            0,
                            null,
                            null));
            if (demand.starved() && seen.request() == null && seen.executors() == 0) {
                String doubt =
                        demand.signs().ownProfile() ? "the size of a resource profile's executor is unknown" : null;
                WatchedApp.Request request = new WatchedApp.Request(
                        false, demand.executorAmounts(), Capacity.ANY_NODE, WatchedApp.Wait.UNCREATED, doubt, null);
                watchedApps.put(
                        appId,
                        new WatchedApp(
                                appId,
                                seen.namespace(),
                                seen.driver(),
                                seen.operatorApp(),
                                seen.createdAt(),
                                seen.priority(),
                                seen.holdings(),
                                0,
                                request,
                                null));
            }
        });
        return List.copyOf(watchedApps.values());
    }

    private JoinedApp classify(WatchedApp watched, @Nullable Demand demand, @Nullable Demand run) {
        if (watched.hidden()) {
            return new JoinedApp(watched, demand, run, Role.RELEASING, null);
        }
        WatchedApp.Request request = watched.request();
        boolean waits = (request == null || !request.driver())
                && (demand == null ? watched.executors() == 0 && request != null : demand.starved());
        if (!waits) {
            return new JoinedApp(watched, demand, run, holderRole(watched, demand), null);
        } else if (request == null) {
            boolean starting = demand != null && watched.executors() > demand.executors();
            if (starting) {
                memory.startingAt.put(watched.id(), cluster.capacityAt());
            }
            boolean overdue = demand != null && demand.provenStarved(1);
            return new JoinedApp(
                    watched, demand, run, overdue ? Role.IDLE : Role.RELEASING, starting ? Cause.START_FAILURE : null);
        }
        Cause cause = switch (request.state()) {
            case SCALING_UP -> Cause.WAITING_FOR_CAPACITY;
            case PREEMPTING -> Cause.PREEMPTION;
            case GATED -> Cause.QUEUED;
            default -> null;
        };
        return new JoinedApp(watched, demand, run, cause == null ? Role.WAITING : Role.RELEASING, cause);
    }

    /** Time in a queue does not count as time without an executor. */
    private static boolean hasNoPlace(WatchedApp watched) {
        WatchedApp.Request request = watched.request();
        return request != null && request.driver() && request.state() != WatchedApp.Wait.STARTING;
    }

    private Role holderRole(WatchedApp watched, @Nullable Demand demand) {
        if (hasNoPlace(watched)) {
            return Role.IDLE;
        } else if (demand == null) {
            long alone =
                    cluster.capacityAt() - memory.withoutExecutorSince.getOrDefault(watched.id(), cluster.capacityAt());
            return alone > cluster.stallAfterMs() / 2 ? Role.IDLE : Role.RELEASING;
        } else if (demand.signs().streaming()) {
            return Role.FIXED;
        }
        return demand.movedSince(cluster.now() - demand.stallAfterMs()) ? Role.RELEASING : Role.IDLE;
    }
}
