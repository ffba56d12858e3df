package io.embertap.capacity;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The bound against a search of every way to place drivers, on random small clusters. */
class DeadlockBoundPropertyTest {
    private static final List<String> RESOURCES = List.of(Amounts.CPU, Amounts.MEMORY, "gpu");
    private static final int DRIVERS = 1;
    private static final int EXECUTORS = 2;

    @Test
    void theBoundIsTheFewestDriversThatLeaveNoRoomForAnExecutor() {
        Random random = new Random(19);
        Map<String, Integer> kinds = new TreeMap<>();
        for (int round = 0; round < 5000; round++) {
            AppShape shape = new AppShape(size(random, 1, 3), DRIVERS, size(random, 1, 6), EXECUTORS, "", false);
            List<Capacity.Node> nodes = new ArrayList<>();
            for (int node = random.nextInt(4); node >= 0; node--) {
                Amounts room = nodes.isEmpty() || random.nextBoolean()
                        ? size(random, 2, 10)
                        : nodes.get(0).usable();
                nodes.add(new Capacity.Node(
                        "n" + node,
                        room,
                        room,
                        Stream.of(DRIVERS, EXECUTORS)
                                .filter(group -> random.nextInt(8) > 0)
                                .toList()));
            }
            Amounts quota = size(random, 4, 20).only(Set.copyOf(RESOURCES.subList(0, 1 + random.nextInt(2))));
            List<int[]> placements = new ArrayList<>();
            place(nodes, shape, new int[nodes.size()], 0, placements);

            OptionalInt byNodes = fewest(
                    placements,
                    drivers -> IntStream.range(0, nodes.size())
                            .noneMatch(node -> nodes.get(node).groups().contains(EXECUTORS)
                                    && fits(nodes.get(node).usable(), RESOURCES, shape, drivers[node], 1)));
            Set<String> limited = quota.byName().keySet();
            OptionalInt byQuota = fewest(
                    placements.stream()
                            .filter(drivers -> fits(
                                    quota, limited, shape, IntStream.of(drivers).sum(), 0))
                            .toList(),
                    drivers ->
                            !fits(quota, limited, shape, IntStream.of(drivers).sum(), 1));

            assertThat(new DeadlockBound(nodes).onNodes(shape))
                    .as("%s on %s", shape, nodes)
                    .isEqualTo(byNodes);
            assertThat(new DeadlockBound(nodes).inQuota(quota, shape))
                    .as("%s in %s on %s", shape, quota, nodes)
                    .isEqualTo(byQuota);
            kinds.merge("nodes " + Math.min(2, byNodes.orElse(0)), 1, Integer::sum);
            kinds.merge("quota " + Math.min(2, byQuota.orElse(0)), 1, Integer::sum);
        }
        assertThat(kinds)
                .hasSize(6)
                .allSatisfy((kind, cases) -> assertThat(cases).as(kind).isGreaterThan(100));
    }

    /** An executor that does not fit even with no driver is not blocked by drivers. */
    private static OptionalInt fewest(List<int[]> placements, Predicate<int[]> blocks) {
        OptionalInt fewest = placements.stream()
                .filter(blocks)
                .mapToInt(drivers -> IntStream.of(drivers).sum())
                .min();
        return fewest.orElse(0) == 0 ? OptionalInt.empty() : fewest;
    }

    private static void place(
            List<Capacity.Node> nodes, AppShape shape, int[] drivers, int node, List<int[]> placements) {
        if (node == nodes.size()) {
            placements.add(drivers.clone());
            return;
        }
        drivers[node] = 0;
        do {
            place(nodes, shape, drivers, node + 1, placements);
            drivers[node]++;
        } while (nodes.get(node).groups().contains(DRIVERS)
                && fits(nodes.get(node).usable(), RESOURCES, shape, drivers[node], 0));
    }

    private static boolean fits(
            Amounts room, Collection<String> resources, AppShape shape, int drivers, int executors) {
        return resources.stream()
                .allMatch(name -> drivers * shape.driver().get(name)
                                + executors * shape.executor().get(name)
                        <= room.get(name));
    }

    private static Amounts size(Random random, int least, int most) {
        Amounts size = Amounts.of(random.nextInt(least, most + 1), random.nextInt(least, most + 1));
        return random.nextInt(5) == 0 ? size.with("gpu", 1) : size;
    }
}
