package io.embertap.stall;

import io.embertap.capacity.graph.WaitGraph;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Some of a cluster's apps, by the places where they hold room. Thousands of waiters can ask who is in their way. */
final class Holders {
    static final int MAX_NAMED = 5;

    private final List<JoinedApp> apps;

    /** Those with the most executors first. */
    private final Comparator<Integer> order;

    // Each list has the first few alone: one more than are named, since the waiter may be among them.
    private final Map<Integer, List<Integer>> byPlace = new HashMap<>();
    private final Map<BitSet, List<Integer>> byNodes = new HashMap<>();

    /** Those whose executors could be anywhere. */
    private final List<Integer> pooled = new ArrayList<>();

    Holders(List<JoinedApp> apps, WaitGraph graph, boolean hasPool, IntPredicate included) {
        this.apps = apps;
        order = Comparator.comparingInt(
                        (Integer app) -> -apps.get(app).watched().executors())
                .thenComparingInt(app -> app);
        IntStream.range(0, apps.size()).filter(included).boxed().sorted(order).forEachOrdered(app -> {
            if (hasPool && apps.get(app).watched().executors() > 0) {
                note(pooled, app);
            }
            graph.app(app)
                    .claims()
                    .forEach(claim -> note(byPlace.computeIfAbsent(claim.place(), none -> new ArrayList<>()), app));
        });
    }

    List<JoinedApp> at(BitSet nodes, IntStream quotas, int waiter) {
        List<Integer> onNodes = byNodes.computeIfAbsent(
                nodes, all -> first(in(all.stream())).limit(MAX_NAMED + 1).toList());
        return first(Stream.concat(Stream.concat(pooled.stream(), onNodes.stream()), in(quotas)))
                .filter(app -> app != waiter)
                .limit(MAX_NAMED)
                .map(apps::get)
                .toList();
    }

    private Stream<Integer> in(IntStream places) {
        return places.boxed().flatMap(place -> byPlace.getOrDefault(place, List.of()).stream());
    }

    private Stream<Integer> first(Stream<Integer> holders) {
        return holders.distinct().sorted(order);
    }

    private static void note(List<Integer> first, int app) {
        if (first.size() <= MAX_NAMED && !first.contains(app)) {
            first.add(app);
        }
    }
}
