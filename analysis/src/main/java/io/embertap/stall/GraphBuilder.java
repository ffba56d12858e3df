package io.embertap.stall;

import io.embertap.capacity.Amounts;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.Tenant;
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
    private final List<Occupant> occupants;
    private final List<String> resources;
    private final Map<String, Integer> nodes = new HashMap<>();
    private final Map<Integer, BitSet> groups = new HashMap<>();
    private final Map<String, List<Integer>> quotas = new HashMap<>();

    GraphBuilder(Capacity capacity, List<Occupant> occupants) {
        this.capacity = capacity;
        this.occupants = occupants;
        resources = occupants.stream()
                .filter(occupant -> occupant.tenant().request() != null)
                .flatMap(occupant -> occupant.request().amounts().byName().keySet().stream())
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
        List<Integer> priorities = occupants.stream()
                .map(occupant -> occupant.tenant().priority())
                .distinct()
                .sorted()
                .toList();
        // Executors whose owner is unknown go to the owner most likely to give them back.
        Occupant poolOwner = occupants.stream()
                .filter(occupant -> occupant.tenant().executors() > 0)
                .min(Comparator.comparing(Occupant::role))
                .orElse(null);
        List<WaitGraph.App> apps = new ArrayList<>();
        for (Occupant occupant : occupants) {
            List<Tenant.Holding> holdings = new ArrayList<>(occupant.tenant().holdings());
            if (poolOwner != null && poolOwner.id().equals(occupant.id())) {
                holdings.addAll(capacity.pooled());
            }
            long work = occupant.demand() == null
                    ? 0
                    : Math.min(
                            COST_OF_PRIORITY / 1024, occupant.demand().signs().taskTimeMs());
            apps.add(new WaitGraph.App(
                    occupant.role(),
                    claims(occupant.tenant().namespace(), holdings),
                    occupant.role() == Role.WAITING ? need(occupant) : Need.NOTHING,
                    Math.min(100, priorities.indexOf(occupant.tenant().priority())) * COST_OF_PRIORITY + work));
        }
        return new WaitGraph(places(Capacity.Node::free, Capacity.Quota::free), apps);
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

    Need need(Occupant occupant) {
        Tenant.Request request = occupant.request();
        List<Integer> toPass = request.state() == Tenant.Wait.UNCREATED
                ? quotas.getOrDefault(occupant.tenant().namespace(), List.of())
                : List.of();
        return new Need(
                vector(request.amounts(), name -> false),
                groups.getOrDefault(request.nodeGroup(), new BitSet()),
                toPass.stream().mapToInt(place -> place).toArray());
    }

    private List<Claim> claims(String namespace, List<Tenant.Holding> holdings) {
        List<Claim> claims = new ArrayList<>();
        Amounts total = Amounts.NONE;
        for (Tenant.Holding holding : holdings) {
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
