package io.embertap.stall;

import static java.util.Objects.requireNonNull;

import io.embertap.capacity.Amounts;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.ClusterSummary;
import io.embertap.capacity.Demand;
import io.embertap.capacity.WatchedApp;
import io.embertap.protocol.ClusterManager;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sums a snapshot up for people. */
public final class ClusterSummaries {
    private static final int MAX_LISTED = 50;

    private ClusterSummaries() {}

    /** A snapshot's apps, with what only their listeners know. */
    public static List<WatchedApp> appsOf(Capacity capacity, Supplier<List<Demand>> demands) {
        return capacity.manager() == ClusterManager.STANDALONE
                ? StandaloneApps.link(capacity, JoinedApps.heard(demands.get(), capacity))
                : capacity.watchedApps();
    }

    public static ClusterSummary of(
            String name,
            Capacity capacity,
            List<WatchedApp> apps,
            List<Demand> demands,
            ClusterHistory history,
            long time) {
        Map<String, Demand> heard = JoinedApps.heard(demands, capacity);
        Map<Boolean, List<WatchedApp>> waits = apps.stream()
                .filter(app -> !app.hidden())
                .collect(Collectors.partitioningBy(app -> app.request() != null && app.executors() == 0));
        List<WatchedApp> waiting = requireNonNull(waits.get(true));
        List<WatchedApp> holding = requireNonNull(waits.get(false));
        return new ClusterSummary(
                name,
                capacity.manager(),
                time,
                capacity.nodes().size(),
                total(capacity, Capacity.Node::usable),
                total(capacity, Capacity.Node::free),
                waiting.size(),
                holding.size(),
                apps.size() - waiting.size() - holding.size(),
                listed(waiting, WatchedApp::createdAt, heard),
                listed(holding, app -> -app.held(any -> true).get(Amounts.MEMORY), heard),
                limits(capacity, apps),
                history.margin);
    }

    private static Map<String, String> total(Capacity capacity, Function<Capacity.Node, Amounts> which) {
        Map<String, String> total = capacity.nodes().stream()
                .map(which)
                .reduce(Amounts.NONE, Amounts::plus)
                .quantities();
        total.keySet()
                .removeIf(name -> !name.equals(Amounts.CPU) && !name.equals(Amounts.MEMORY) && !name.endsWith("gpu"));
        return total;
    }

    private static List<ClusterSummary.ClusterApp> listed(
            List<WatchedApp> apps, ToLongFunction<WatchedApp> order, Map<String, Demand> heard) {
        return apps.stream()
                .sorted(Comparator.comparingLong(order))
                .limit(MAX_LISTED)
                .map(app -> describe(app, heard.get(app.id())))
                .toList();
    }

    private static ClusterSummary.ClusterApp describe(WatchedApp app, @Nullable Demand demand) {
        WatchedApp.Request request = app.request();
        return new ClusterSummary.ClusterApp(
                app.id(),
                demand == null ? null : demand.runId(),
                demand == null ? null : demand.name(),
                app.namespace(),
                app.createdAt(),
                app.held(any -> true).quantities(),
                request == null ? null : request.driver() ? "driver" : "executor",
                request == null ? null : request.amounts().quantities(),
                request == null ? null : request.message());
    }

    private static List<ClusterSummary.ClusterLimit> limits(Capacity capacity, List<WatchedApp> apps) {
        Set<String> scopes =
                apps.stream().flatMap(app -> capacity.scopesOf(app).stream()).collect(Collectors.toSet());
        return Stream.concat(
                        capacity.driverLimits().stream()
                                .filter(limit -> scopes.contains(limit.namespace()))
                                .map(limit -> new ClusterSummary.ClusterLimit(
                                        limit.namespace(),
                                        limit.name(),
                                        limit.count() == null
                                                ? withPods(limit.most())
                                                : Map.of("apps", limit.count().toString()),
                                        Map.of())),
                        capacity.quotas().stream()
                                .filter(quota -> scopes.contains(quota.scope()))
                                .map(quota -> new ClusterSummary.ClusterLimit(
                                        quota.namespace(),
                                        quota.name(),
                                        withPods(quota.hard()),
                                        withPods(quota.free()))))
                .filter(limit -> !limit.size().isEmpty())
                .limit(MAX_LISTED)
                .toList();
    }

    private static Map<String, String> withPods(Amounts amounts) {
        Map<String, String> quantities = amounts.quantities();
        if (amounts.byName().containsKey(Amounts.PODS)) {
            quantities.put(Amounts.PODS, String.valueOf(amounts.get(Amounts.PODS)));
        }
        return quantities;
    }
}
