package io.embertap.capacity.graph;

import static java.util.Objects.requireNonNull;

import io.embertap.capacity.graph.WaitGraph.Claim;
import io.embertap.capacity.graph.WaitGraph.Need;
import io.embertap.capacity.graph.WaitGraph.Role;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The waiters that block each other even if all working and idle apps leave.
 *
 * @param groups each is one deadlock
 * @param behind waiters that a deadlock blocks, but that hold nothing that it needs
 */
public record Deadlocks(List<List<Integer>> groups, Set<Integer> behind) {
    /** Takes a reduction in which idle apps leave. */
    public static Deadlocks in(Reduction reduced) {
        WaitGraph graph = reduced.graph;
        Set<Integer> blocked = new TreeSet<>();
        Arrays.stream(reduced.stuck()).forEach(blocked::add);
        Room open = new Room(graph, app -> graph.app(app).role() != Role.FIXED);

        // One that cannot run even alone is not deadlocked, and keeps what it holds from the others for good.
        for (boolean shrunk = true; shrunk; ) {
            shrunk = false;
            for (Iterator<Integer> each = blocked.iterator(); each.hasNext(); ) {
                int app = each.next();
                open.hold(app);
                if (open.fits(graph.app(app).need())) {
                    open.release(app);
                } else {
                    each.remove();
                    shrunk = true;
                }
            }
        }

        Map<Integer, BitSet> wanted = new TreeMap<>();
        blocked.forEach(app -> wanted.put(app, placesWanted(app, reduced, open)));
        Set<Integer> behind = removeBystanders(graph, wanted);
        return new Deadlocks(connected(graph, wanted), behind);
    }

    /** The places that lack room for an app now, and would have it without the other waiters. */
    private static BitSet placesWanted(int app, Reduction reduced, Room open) {
        Need need = reduced.graph.app(app).need();
        BitSet places = new BitSet();
        if (!reduced.hasNode(app)) {
            open.hold(app);
            need.nodes().stream().filter(node -> open.fitsAt(need, node)).forEach(places::set);
            open.release(app);
        }
        Arrays.stream(need.quotas())
                .filter(quota -> !reduced.room.fitsAt(need, quota))
                .forEach(places::set);
        return places;
    }

    private static Set<Integer> removeBystanders(WaitGraph graph, Map<Integer, BitSet> wanted) {
        int[] wanters = new int[graph.free().length];
        wanted.values().forEach(places -> places.stream().forEach(place -> wanters[place]++));
        Set<Integer> bystanders = new TreeSet<>();
        for (int before = -1; before != bystanders.size(); ) {
            before = bystanders.size();
            wanted.forEach((app, own) -> {
                boolean inTheWay = graph.app(app).claims().stream()
                        .anyMatch(claim -> wanters[claim.place()] > (own.get(claim.place()) ? 1 : 0));
                if (!inTheWay && bystanders.add(app)) {
                    own.stream().forEach(place -> wanters[place]--);
                }
            });
            wanted.keySet().removeAll(bystanders);
        }
        return bystanders;
    }

    private static List<List<Integer>> connected(WaitGraph graph, Map<Integer, BitSet> wanted) {
        Map<Integer, BitSet> held = new HashMap<>();
        wanted.keySet()
                .forEach(app -> held.put(
                        app,
                        graph.app(app).claims().stream()
                                .mapToInt(Claim::place)
                                .collect(BitSet::new, BitSet::set, BitSet::or)));
        List<List<Integer>> groups = new ArrayList<>();
        NavigableSet<Integer> ungrouped = new TreeSet<>(wanted.keySet());
        while (!ungrouped.isEmpty()) {
            List<Integer> group = new ArrayList<>(List.of(ungrouped.first()));
            ungrouped.remove(group.get(0));
            for (int next = 0; next < group.size(); next++) {
                BitSet wants = requireNonNull(wanted.get(group.get(next)));
                BitSet holds = requireNonNull(held.get(group.get(next)));
                List<Integer> neighbours = ungrouped.stream()
                        .filter(other -> wants.intersects(held.get(other)) || holds.intersects(wanted.get(other)))
                        .toList();
                neighbours.forEach(ungrouped::remove);
                group.addAll(neighbours);
            }
            Collections.sort(group);
            groups.add(group);
        }
        return groups;
    }
}
