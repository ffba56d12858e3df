package io.embertap.capacity.graph;

import io.embertap.capacity.graph.WaitGraph.Claim;
import io.embertap.capacity.graph.WaitGraph.Need;
import io.embertap.capacity.graph.WaitGraph.Role;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** Lets every waiter run that can, and give back what it holds. Removals can be tried and undone. */
public final class Reduction {
    final WaitGraph graph;
    final Room room;

    /** How many fits have been tried: a measure of work that is the same on every replica. */
    long effort;

    private final boolean[] gone;
    private final boolean[] hasNode;

    /** An app that left, or the complement of one that found a node. */
    private final Deque<Integer> journal = new ArrayDeque<>();

    private int[] waiters;

    public Reduction(WaitGraph graph, boolean idleAppsLeave) {
        this.graph = graph;
        gone = new boolean[graph.apps().size()];
        hasNode = new boolean[gone.length];
        for (int app = 0; app < gone.length; app++) {
            Role role = graph.app(app).role();
            gone[app] = role == Role.RELEASING || (idleAppsLeave && role == Role.IDLE);
        }
        room = new Room(graph, app -> gone[app]);
        waiters = graph.withRole(Role.WAITING);
        for (int waiter : waiters) {
            hasNode[waiter] = room.firstNode(graph.app(waiter).need()) >= 0;
        }
        for (int waiter : waiters) {
            if (canRun(waiter)) {
                remove(waiter);
            }
        }
        waiters = Arrays.stream(waiters).filter(this::isStuck).toArray();
    }

    /** The waiters that could not run at the start. */
    public int[] stuck() {
        return waiters.clone();
    }

    public boolean isStuck(int waiter) {
        return !gone[waiter];
    }

    /** Whether there is room for one more, once all have left that can. */
    public boolean admits(Need need) {
        return room.fits(need);
    }

    boolean hasNode(int waiter) {
        return hasNode[waiter];
    }

    /** Removes an app, and then every waiter that can run as a result. Only the places that changed are looked at. */
    void remove(int app) {
        Deque<Integer> left = new ArrayDeque<>();
        leave(app, left);
        while (!left.isEmpty()) {
            List<Claim> freed = graph.app(left.pop()).claims();
            effort += (long) waiters.length * Math.max(1, freed.size());
            for (int waiter : waiters) {
                if (!gone[waiter]
                        && !hasNode[waiter]
                        && fitsInAny(graph.app(waiter).need(), freed)) {
                    hasNode[waiter] = true;
                    journal.push(~waiter);
                }
                if (canRun(waiter)) {
                    leave(waiter, left);
                }
            }
        }
    }

    int mark() {
        return journal.size();
    }

    void undoTo(int mark) {
        while (journal.size() > mark) {
            int entry = journal.pop();
            if (entry < 0) {
                hasNode[~entry] = false;
            } else {
                gone[entry] = false;
                room.hold(entry);
            }
        }
    }

    private boolean canRun(int waiter) {
        return !gone[waiter]
                && hasNode[waiter]
                && room.passesQuotas(graph.app(waiter).need());
    }

    private boolean fitsInAny(Need need, List<Claim> freed) {
        for (Claim claim : freed) {
            if (need.nodes().get(claim.place()) && room.fitsAt(need, claim.place())) {
                return true;
            }
        }
        return false;
    }

    private void leave(int app, Deque<Integer> left) {
        if (!gone[app]) {
            gone[app] = true;
            room.release(app);
            journal.push(app);
            left.push(app);
        }
    }
}
