package io.embertap.capacity.graph;

import io.embertap.capacity.graph.WaitGraph.Claim;
import io.embertap.capacity.graph.WaitGraph.Need;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The free room of every place, as apps leave and come back. */
public final class Room {
    private final WaitGraph graph;
    private final long[][] free;

    /** Starts with the apps gone that pass the test. */
    public Room(WaitGraph graph, IntPredicate gone) {
        this.graph = graph;
        free = Arrays.stream(graph.free()).map(long[]::clone).toArray(long[][]::new);
        IntStream.range(0, graph.apps().size()).filter(gone).forEach(this::release);
    }

    public void release(int app) {
        graph.app(app).claims().forEach(claim -> add(claim, 1));
    }

    public void hold(int app) {
        graph.app(app).claims().forEach(claim -> add(claim, -1));
    }

    /** Places a need, if it fits. */
    public boolean take(Need need) {
        if (!fits(need)) {
            return false;
        }
        add(new Claim(firstNode(need), need.amounts()), -1);
        Arrays.stream(need.quotas()).forEach(quota -> add(new Claim(quota, need.amounts()), -1));
        return true;
    }

    public boolean fits(Need need) {
        return passesQuotas(need) && firstNode(need) >= 0;
    }

    public boolean fitsAt(Need need, int place) {
        return need.fitsIn(free[place]);
    }

    /** Returns -1 if no node has room. */
    public int firstNode(Need need) {
        int node = need.nodes().nextSetBit(0);
        while (node >= 0 && !fitsAt(need, node)) {
            node = need.nodes().nextSetBit(node + 1);
        }
        return node;
    }

    public boolean passesQuotas(Need need) {
        for (int quota : need.quotas()) {
            if (!fitsAt(need, quota)) {
                return false;
            }
        }
        return true;
    }

    void add(Claim claim, int times) {
        for (int resource = 0; resource < claim.amounts().length; resource++) {
            free[claim.place()][resource] += times * claim.amounts()[resource];
        }
    }
}
