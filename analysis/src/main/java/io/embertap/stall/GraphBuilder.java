package io.embertap.stall;

import io.embertap.capacity.Amounts;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.WatchedApp;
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
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Numbers a snapshot's places and resources. Nodes come first, then quotas; apps keep their order. */
final class GraphBuilder {
    private static final long UNLIMITED = Long.MAX_VALUE / 2;

    /** More than any app's task time, so that priority decides first. */
    private static final long COST_OF_PRIORITY = 1L << 42;

    /**
     * A user's limit asks only that the user be not yet past it. So it has a resource of its own, of which a holding
     * takes its memory, and a request one byte.
     */
    private static final String USERS_MEMORY = Amounts.LIMITS + "user";

    private final Capacity capacity;
    private final List<JoinedApp> apps;
    private final List<String> resources;
    private final Map<String, Integer> nodes = new HashMap<>();
    private final Map<Integer, BitSet> groups = new HashMap<>();
    private final Map<String, List<Integer>> quotas = new HashMap<>();

    GraphBuilder(Capacity capacity, List<JoinedApp> apps) {
        this.capacity = capacity;
        this.apps = apps;
        resources = Stream.concat(
                        apps.stream()
                                .filter(app -> app.watched().request() != null)
                                .flatMap(app -> app.request().amounts().byName().keySet().stream()),
                        capacity.yarn() == null ? Stream.empty() : Stream.of(USERS_MEMORY))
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
            quotas.computeIfAbsent(quota.scope(), none -> new ArrayList<>()).add(place++);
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
            List<Claim> claims = claims(app.watched());
            if (poolOwner != null && poolOwner.id().equals(app.id())) {
                claims.addAll(onNodes(capacity.pooled()));
            }
            long work = app.demand() == null
                    ? 0
                    : Math.min(COST_OF_PRIORITY / 1024, app.demand().signs().taskTimeMs());
            vertices.add(new WaitGraph.App(
                    app.role(),
                    claims,
                    app.role() == Role.WAITING ? need(app) : Need.NOTHING,
                    Math.min(100, priorities.indexOf(app.watched().priority())) * COST_OF_PRIORITY + work));
        }
        return new WaitGraph(places(Capacity.Node::free, Capacity.Quota::free), vertices);
    }

    long[][] empty() {
        return places(Capacity.Node::usable, Capacity.Quota::hard);
    }

    Need need(JoinedApp app) {
        return need(app, app.request().amounts(), app.request().nodeGroup());
    }

    Need need(JoinedApp app, Amounts amounts, int nodeGroup) {
        return new Need(
                vector(amounts.with(USERS_MEMORY, 1), name -> false),
                groups.getOrDefault(nodeGroup, new BitSet()),
                hasQuotasToPass(app) ? quotasOf(app.watched()).toArray() : new int[0]);
    }

    /** Kubernetes charges a pod to its quotas as it is made, and YARN a container as it is placed. */
    private boolean hasQuotasToPass(JoinedApp app) {
        return capacity.yarn() != null || app.request().state() == WatchedApp.Wait.UNCREATED;
    }

    Capacity.Quota quotaAt(int place) {
        return capacity.quotas().get(place - capacity.nodes().size());
    }

    private IntStream quotasOf(WatchedApp app) {
        return capacity.scopesOf(app).stream()
                .flatMap(scope -> quotas.getOrDefault(scope, List.of()).stream())
                .mapToInt(place -> place);
    }

    private List<Claim> claims(WatchedApp app) {
        List<Claim> claims = onNodes(app.holdings());
        if (!app.holdings().isEmpty()) {
            Amounts total =
                    app.holdings().stream().map(WatchedApp.Holding::amounts).reduce(Amounts.NONE, Amounts::plus);
            long[] charged = vector(total.with(USERS_MEMORY, total.get(Amounts.MEMORY)), name -> false);
            quotasOf(app).forEach(quota -> claims.add(new Claim(quota, charged)));
        }
        return claims;
    }

    private List<Claim> onNodes(List<WatchedApp.Holding> holdings) {
        List<Claim> claims = new ArrayList<>();
        for (WatchedApp.Holding holding : holdings) {
            Integer node = holding.node() == null ? null : nodes.get(holding.node());
            if (node != null) {
                claims.add(new Claim(node, vector(holding.amounts(), name -> false)));
            }
        }
        return claims;
    }

    private long[][] places(Function<Capacity.Node, Amounts> ofNode, Function<Capacity.Quota, Amounts> ofQuota) {
        return Stream.concat(
                        capacity.nodes().stream()
                                .map(node -> vector(ofNode.apply(node), name -> name.startsWith(Amounts.LIMITS))),
                        capacity.quotas().stream().map(quota -> roomIn(quota, ofQuota.apply(quota))))
                .toArray(long[][]::new);
    }

    private long[] roomIn(Capacity.Quota quota, Amounts room) {
        return quota.user() == null
                ? vector(room, name -> !quota.hard().byName().containsKey(name))
                : vector(room.with(USERS_MEMORY, room.get(Amounts.MEMORY) + 1), name -> !name.equals(USERS_MEMORY));
    }

    private long[] vector(Amounts amounts, Predicate<String> unlimited) {
        return resources.stream()
                .mapToLong(name -> unlimited.test(name) ? UNLIMITED : amounts.get(name))
                .toArray();
    }
}
