package io.embertap.capacity.graph;

import io.embertap.capacity.graph.WaitGraph.Claim;
import io.embertap.capacity.graph.WaitGraph.Need;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The members of a deadlock whose removal lets the others run.
 *
 * @param smallest whether no smaller set would do
 */
public record Victims(List<Integer> apps, boolean smallest) {
    /** Enough to try every subset of 15 apps, and a fraction of a second in any cluster. */
    private static final long MAX_EFFORT = 10_000_000;

    /** Returns the fewest, and of those the cheapest. It is empty if apps outside the deadlock must go too. */
    public static Optional<Victims> of(List<Integer> members, Reduction reduced) {
        return new Search(members, reduced).run();
    }

    /** Whether the others still run if some queued drivers take the freed room first, as they may. */
    public boolean sufficeDespite(List<Need> queuedDrivers, List<Integer> members, WaitGraph graph) {
        Room room = new Room(graph, apps::contains);
        long[][] free = Arrays.stream(graph.free()).map(long[]::clone).toArray(long[][]::new);
        for (Need driver : queuedDrivers) {
            int node = room.firstNode(driver);
            if (node >= 0) {
                room.add(new Claim(node, driver.amounts()), -1);
                Arrays.setAll(free[node], resource -> free[node][resource] - driver.amounts()[resource]);
            }
        }
        Reduction after = new Reduction(new WaitGraph(free, graph.apps()), true);
        apps.forEach(after::remove);
        return members.stream().noneMatch(after::isStuck);
    }

    private static final class Search {
        private final Reduction reduced;
        private final WaitGraph graph;
        private final int[] cheapestFirst;
        private final long effortLimit;
        private final List<Integer> chosen = new ArrayList<>();
        private @Nullable List<Integer> best;
        private long bestCost = Long.MAX_VALUE;

        Search(List<Integer> members, Reduction reduced) {
            this.reduced = reduced;
            graph = reduced.graph;
            cheapestFirst = members.stream()
                    .sorted(Comparator.comparingLong(app -> graph.app(app).cost()))
                    .mapToInt(app -> app)
                    .toArray();
            effortLimit = reduced.effort + MAX_EFFORT;
        }

        Optional<Victims> run() {
            for (int size = 1; size < cheapestFirst.length; size++) {
                choose(size, 0, 0);
                if (best != null) {
                    return Optional.of(new Victims(best, true));
                } else if (reduced.effort > effortLimit) {
                    int atLeast = size;
                    return greedy().map(apps -> new Victims(apps, apps.size() <= atLeast));
                }
            }
            return Optional.empty();
        }

        private void choose(int more, int from, long cost) {
            if (more == 0) {
                if (Arrays.stream(cheapestFirst).noneMatch(reduced::isStuck)) {
                    best = List.copyOf(chosen);
                    bestCost = cost;
                }
                return;
            }
            for (int next = from; next <= cheapestFirst.length - more && reduced.effort <= effortLimit; next++) {
                int app = cheapestFirst[next];
                long total = cost + graph.app(app).cost();
                // One that runs anyway would make a smaller set, and those have been tried.
                if (total < bestCost && reduced.isStuck(app)) {
                    int mark = reduced.mark();
                    reduced.remove(app);
                    chosen.add(app);
                    choose(more - 1, next + 1, total);
                    chosen.remove(chosen.size() - 1);
                    reduced.undoTo(mark);
                }
            }
        }

        /** Clears a way for the dearest app that is still stuck, again and again. */
        private Optional<List<Integer>> greedy() {
            Map<Integer, List<Integer>> holders = new TreeMap<>();
            for (int app : cheapestFirst) {
                graph.app(app).claims().stream()
                        .map(Claim::place)
                        .distinct()
                        .forEach(place -> holders.computeIfAbsent(place, none -> new ArrayList<>())
                                .add(app));
            }
            int mark = reduced.mark();
            List<Integer> victims = new ArrayList<>();
            for (int rank = cheapestFirst.length - 1; rank >= 0; rank--) {
                int app = cheapestFirst[rank];
                while (reduced.isStuck(app)) {
                    // An app that no other member can make way for is a victim itself.
                    int victim = cheapestWay(app, holders).orElse(app);
                    victims.add(victim);
                    reduced.remove(victim);
                }
            }
            reduced.undoTo(mark);
            return victims.size() < cheapestFirst.length ? Optional.of(victims) : Optional.empty();
        }

        /** The first app to remove from the place where the fewest removals make room. */
        private Optional<Integer> cheapestWay(int app, Map<Integer, List<Integer>> holders) {
            Need need = graph.app(app).need();
            IntStream places = reduced.hasNode(app) ? Arrays.stream(need.quotas()) : need.nodes().stream();
            return places.filter(holders::containsKey)
                    .mapToObj(place -> removalsAt(place, app, holders.getOrDefault(place, List.of())))
                    .filter(removals -> !removals.isEmpty())
                    .min(Comparator.comparingInt(List::size))
                    .map(removals -> removals.get(0));
        }

        private List<Integer> removalsAt(int place, int app, List<Integer> holders) {
            Need need = graph.app(app).need();
            List<Integer> removals = new ArrayList<>();
            for (int holder : holders) {
                if (holder != app && reduced.isStuck(holder) && !reduced.room.fitsAt(need, place)) {
                    reduced.room.release(holder);
                    removals.add(holder);
                }
            }
            boolean enough = reduced.room.fitsAt(need, place);
            removals.forEach(reduced.room::hold);
            return enough ? removals : List.of();
        }
    }
}
