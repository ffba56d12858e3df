package io.embertap.capacity;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/**
 * The fewest drivers of one shape that can leave no room for any of their executors, if they start together and land
 * badly. It is 1 for an app that can block itself, and absent if no number can.
 */
public final class DeadlockBound {
    private static final long NEVER = Long.MAX_VALUE;

    /** How many nodes there are of each kind, since a large cluster has few kinds. */
    private final Map<Kind, Long> nodes;

    private record Kind(Amounts usable, List<Integer> groups) {}

    public DeadlockBound(List<Capacity.Node> nodes) {
        this.nodes = nodes.stream()
                .collect(Collectors.groupingBy(node -> new Kind(node.usable(), node.groups()), Collectors.counting()));
    }

    /** Every node that could take an executor must be filled. */
    public OptionalInt onNodes(AppShape shape) {
        long drivers = 0;
        for (Map.Entry<Kind, Long> alike : nodes.entrySet()) {
            Kind node = alike.getKey();
            Amounts room = roomOn(node, shape);
            if (node.groups().contains(shape.executorGroup()) && room.holds(shape.executor()) > 0) {
                long here = node.groups().contains(shape.driverGroup()) ? toFill(room, shape) : NEVER;
                if (here == NEVER) {
                    return OptionalInt.empty();
                }
                drivers += here * alike.getValue();
            }
        }
        return bound(drivers);
    }

    /** The drivers must use up the quota, and have nodes to run on. */
    public OptionalInt inQuota(Amounts quota, AppShape shape) {
        long drivers = quota.holds(shape.executor()) > 0 ? toFill(quota, shape) : NEVER;
        double placed = nodes.entrySet().stream()
                .filter(alike -> alike.getKey().groups.contains(shape.driverGroup()))
                .mapToDouble(alike -> (double) roomOn(alike.getKey(), shape).holds(shape.driver()) * alike.getValue())
                .sum();
        return drivers == NEVER || placed < (double) drivers ? OptionalInt.empty() : bound(drivers);
    }

    private static long toFill(Amounts room, AppShape shape) {
        long beside = room.minus(shape.executor()).holds(shape.driver());
        return beside < room.holds(shape.driver()) ? beside + 1 : NEVER;
    }

    /** Unlike a quota, a node has none of what it does not name. */
    private static Amounts roomOn(Kind node, AppShape shape) {
        Map<String, Long> room = new HashMap<>();
        shape.driver().plus(shape.executor()).byName().keySet().stream()
                .filter(name -> !name.startsWith(Amounts.LIMITS))
                .forEach(name -> room.put(name, node.usable().get(name)));
        return new Amounts(room);
    }

    private static OptionalInt bound(long drivers) {
        return drivers == 0 ? OptionalInt.empty() : OptionalInt.of((int) Math.min(Integer.MAX_VALUE, drivers));
    }
}
