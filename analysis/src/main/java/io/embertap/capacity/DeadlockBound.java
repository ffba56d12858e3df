package io.embertap.capacity;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * The fewest drivers of one shape that can leave no room for any of their executors, if they start together and land
 * badly. It is 1 for an app that can block itself, and absent if no number can.
 */
public final class DeadlockBound {
    private static final long NEVER = Long.MAX_VALUE;

    private DeadlockBound() {}

    /** Every node that could take an executor must be filled. */
    public static OptionalInt onNodes(List<Capacity.Node> nodes, AppShape shape) {
        long drivers = 0;
        for (Capacity.Node node : nodes) {
            Amounts room = roomOn(node, shape);
            if (node.groups().contains(shape.executorGroup()) && room.holds(shape.executor()) > 0) {
                long here = node.groups().contains(shape.driverGroup()) ? toFill(room, shape) : NEVER;
                if (here == NEVER) {
                    return OptionalInt.empty();
                }
                drivers += here;
            }
        }
        return bound(drivers);
    }

    /** The drivers must use up the quota, and have nodes to run on. */
    public static OptionalInt inQuota(Amounts quota, List<Capacity.Node> nodes, AppShape shape) {
        long drivers = quota.holds(shape.executor()) > 0 ? toFill(quota, shape) : NEVER;
        double placed = nodes.stream()
                .filter(node -> node.groups().contains(shape.driverGroup()))
                .mapToDouble(node -> (double) roomOn(node, shape).holds(shape.driver()))
                .sum();
        return drivers == NEVER || placed < (double) drivers ? OptionalInt.empty() : bound(drivers);
    }

    private static long toFill(Amounts room, AppShape shape) {
        long beside = room.minus(shape.executor()).holds(shape.driver());
        return beside < room.holds(shape.driver()) ? beside + 1 : NEVER;
    }

    /** Unlike a quota, a node has none of what it does not name. */
    private static Amounts roomOn(Capacity.Node node, AppShape shape) {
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
