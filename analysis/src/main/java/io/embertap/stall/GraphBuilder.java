package io.embertap.stall;

import io.embertap.capacity.Amounts;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.WatchedApp;
import io.embertap.capacity.graph.Room;
import io.embertap.capacity.graph.WaitGraph;
import io.embertap.capacity.graph.WaitGraph.Claim;
import io.embertap.capacity.graph.WaitGraph.Need;
import io.embertap.capacity.graph.WaitGraph.Role;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Numbers a snapshot's places and resources. Nodes come first, then quotas; apps keep their order. */
final class GraphBuilder {
    private static final long UNLIMITED = Long.MAX_VALUE / 2;

    /** More than any app's task time, so that priority decides first. */
    private static final long COST_OF_PRIORITY = 1L << 42;

    private final Capacity capacity;
    private final List<JoinedApp> apps;
    private final List<String> resources;
    private final Map<String, Integer> nodes = new HashMap<>();
    private final Map<Integer, BitSet> groups = new HashMap<>();
    private final Map<String, List<Integer>> quotas = new HashMap<>();

    GraphBuilder(Capacity capacity, List<JoinedApp> apps) {
        this.capacity = capacity;
        this.apps = apps;
        resources = apps.stream()
                .filter(app -> app.watched().request() != null)
                .flatMap(app -> app.request().amounts().byName().keySet().stream())
                .distinct()
                .toList();
        int place = 0;
        for (Capacity.Node node : capacity.nodes()) {
            nodes.put(node.name(), place);
            for (int group : node.groups()) {
                groups.computeIfAbsent(group, none -> new BitSet()).set(place);
            }
            place++;
        }
        for (Capacity.Quota quota : capacity.quotas()) {
            quotas.computeIfAbsent(quota.namespace(), none -> new ArrayList<>()).add(place++);
        }
    }

    WaitGraph graph() {
        List<Integer> priorities = apps.stream()
                .map(app -> app.watched().priority())
                .distinct()
                .sorted()
                .toList();
        // Executors whose owner is unknown go to the owner most likely to give them back.
        JoinedApp poolOwner = apps.stream()
                .filter(app -> app.watched().executors() > 0)
                .min(Comparator.comparing(JoinedApp::role))
                .orElse(null);
        List<WaitGraph.App> vertices = new ArrayList<>();
        for (JoinedApp app : apps) {
            List<WatchedApp.Holding> holdings = new ArrayList<>(app.watched().holdings());
            if (poolOwner != null && poolOwner.id().equals(app.id())) {
                holdings.addAll(capacity.pooled());
            }
            long work = app.demand() == null
                    ? 0
                    : Math.min(COST_OF_PRIORITY / 1024, app.demand().signs().taskTimeMs());
            vertices.add(new WaitGraph.App(
                    app.role(),
                    claims(app.watched().namespace(), holdings),
                    app.role() == Role.WAITING ? need(app) : Need.NOTHING,
                    Math.min(100, priorities.indexOf(app.watched().priority())) * COST_OF_PRIORITY + work));
        }
        return new WaitGraph(places(Capacity.Node::free, Capacity.Quota::free), vertices);
    }

    /** The room that one app would have if it were alone with what every node runs. */
    Room alone(WaitGraph.App app, long[][] empty) {
        Room room = new Room(new WaitGraph(empty, List.of(app)), none -> false);
        room.hold(0);
        return room;
    }

    long[][] empty() {
        return places(Capacity.Node::usable, Capacity.Quota::hard);
    }

    Need need(JoinedApp app) {
        WatchedApp.Request request = app.request();
        List<Integer> toPass = request.state() == WatchedApp.Wait.UNCREATED
                ? quotas.getOrDefault(app.watched().namespace(), List.of())
                : List.of();
        return new Need(
                vector(request.amounts(), name -> false),
                groups.getOrDefault(request.nodeGroup(), new BitSet()),
                toPass.stream().mapToInt(place -> place).toArray());
    }

    private List<Claim> claims(String namespace, List<WatchedApp.Holding> holdings) {
        List<Claim> claims = new ArrayList<>();
        Amounts total = Amounts.NONE;
        for (WatchedApp.Holding holding : holdings) {
            Integer node = holding.node() == null ? null : nodes.get(holding.node());
            if (node != null) {
                claims.add(new Claim(node, vector(holding.amounts(), name -> false)));
            }
            total = total.plus(holding.amounts());
        }
        if (!holdings.isEmpty()) {
            long[] charged = vector(total, name -> false);
            quotas.getOrDefault(namespace, List.of()).forEach(quota -> claims.add(new Claim(quota, charged)));
        }
        return claims;
    }

    private long[][] places(Function<Capacity.Node, Amounts> ofNode, Function<Capacity.Quota, Amounts> ofQuota) {
        return Stream.concat(
                        capacity.nodes().stream()
                                .map(node -> vector(ofNode.apply(node), name -> name.startsWith(Amounts.LIMITS))),
                        capacity.quotas().stream()
                                .map(quota -> vector(
                                        ofQuota.apply(quota),
                                        name -> !quota.hard().byName().containsKey(name))))
                .toArray(long[][]::new);
    }

    private long[] vector(Amounts amounts, Predicate<String> unlimited) {
        return resources.stream()
                .mapToLong(name -> unlimited.test(name) ? UNLIMITED : amounts.get(name))
                .toArray();
    }
}
