package io.embertap.stall;

import static java.util.Objects.requireNonNullElse;

import io.embertap.capacity.Capacity;
import io.embertap.capacity.Demand;
import io.embertap.capacity.WatchedApp;
import io.embertap.capacity.graph.Deadlocks;
import io.embertap.capacity.graph.Reduction;
import io.embertap.capacity.graph.Room;
import io.embertap.capacity.graph.WaitGraph;
import io.embertap.capacity.graph.WaitGraph.Need;
import io.embertap.capacity.graph.WaitGraph.Role;
import io.embertap.protocol.ClusterManager;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What a cluster's capacity says of its waiting apps. Without a fresh snapshot it explains none of them. */
public final class Diagnosis {
    private static final Capacity UNKNOWN =
            new Capacity(ClusterManager.OTHER, "", List.of(), List.of(), List.of(), List.of());

    final Capacity capacity;
    final List<JoinedApp> apps;
    final GraphBuilder builder;
    final WaitGraph graph;

    /** With working apps gone, and with idle ones gone too. */
    final Reduction afterWork;

    final Reduction afterIdle;
    final Deadlocks deadlocks;

    private final ClusterMemory memory;
    final Room currentRoom;

    /** With nothing but what every node runs. */
    final Room emptyRoom;

    /** By whether they are the idle ones. */
    private final Map<Boolean, Holders> holders = new HashMap<>();

    private final Set<Integer> deadlocked = new HashSet<>();
    private final Map<String, Integer> byRunId = new HashMap<>();

    /** Why an app waits, and the apps and quotas that are in its way. */
    record Explanation(Cause cause, JoinedApp app, List<JoinedApp> holders, List<Capacity.Quota> full) {}

    Diagnosis(ClusterState cluster) {
        capacity = requireNonNullElse(cluster.capacity(), UNKNOWN);
        memory = cluster.memory();
        apps = JoinedApps.join(cluster, capacity);
        builder = new GraphBuilder(capacity, apps);
        graph = builder.graph();
        currentRoom = new Room(graph, app -> false);
        emptyRoom = new Room(new WaitGraph(builder.empty(), graph.apps()), none -> false);
        afterWork = new Reduction(graph, false);
        afterIdle = new Reduction(graph, true);
        deadlocks = Deadlocks.in(afterIdle);
        deadlocks.groups().forEach(deadlocked::addAll);
        ClusterMemory.track(
                memory.deadlockedSince,
                deadlocked.stream().map(app -> apps.get(app).id()).collect(Collectors.toSet()),
                cluster.capacityAt());
        for (int app = 0; app < apps.size(); app++) {
            Demand demand = apps.get(app).demand();
            if (demand != null) {
                byRunId.put(demand.runId(), app);
            }
        }
    }

    boolean isKnown() {
        return capacity.manager() != ClusterManager.OTHER;
    }

    /** Whether the run is in a deadlock or behind one, confirmed or not yet. */
    boolean isHeldByDeadlock(Demand demand) {
        Integer app = byRunId.get(demand.runId());
        return app != null && (deadlocked.contains(app) || deadlocks.behind().contains(app));
    }

    boolean explains(Demand demand) {
        Integer app = byRunId.get(demand.runId());
        return isHeldByDeadlock(demand) || (app != null && causeOf(app) != null);
    }

    Optional<Explanation> explain(Demand demand) {
        Integer app = byRunId.get(demand.runId());
        if (app == null) {
            return Optional.empty();
        }
        return Optional.ofNullable(causeOf(app))
                .map(cause -> new Explanation(
                        cause,
                        apps.get(app),
                        holders(app, cause),
                        fullQuotas(graph.app(app).need(), currentRoom)));
    }

    List<Capacity.Quota> fullQuotas(Need need, Room room) {
        return Arrays.stream(need.quotas())
                .filter(quota -> !room.fitsAt(need, quota))
                .mapToObj(builder::quotaAt)
                .toList();
    }

    /** Whether the cluster has itself refused the app for lack of room, or its quota's figures show that it must. */
    boolean isRefused(int app) {
        WatchedApp.Wait state = apps.get(app).request().state();
        return state == WatchedApp.Wait.REFUSED
                || (state == WatchedApp.Wait.UNCREATED
                        && !currentRoom.passesQuotas(graph.app(app).need()));
    }

    private @Nullable Cause causeOf(int app) {
        if (apps.get(app).role() != Role.WAITING) {
            return apps.get(app).cause();
        }
        Need need = graph.app(app).need();
        if (!isRefused(app) || currentRoom.fits(need)) {
            // Between an executor that crashed and the next, the app has none.
            return memory.startingAt.containsKey(apps.get(app).id()) ? Cause.START_FAILURE : null;
        } else if (!afterWork.isStuck(app)) {
            return Cause.QUEUED;
        } else if (!afterIdle.isStuck(app)) {
            return Cause.IDLE_HOLDER;
        } else if (deadlocked.contains(app) || deadlocks.behind().contains(app)) {
            return Cause.BEHIND_DEADLOCK;
        }
        // What could it have if it were alone?
        emptyRoom.hold(app);
        boolean passesQuotas = emptyRoom.passesQuotas(need);
        boolean fitsNode = emptyRoom.firstNode(need) >= 0;
        emptyRoom.release(app);
        if (!passesQuotas) {
            return Cause.QUOTA;
        } else if (need.nodes().isEmpty()) {
            return Cause.NO_ELIGIBLE_NODE;
        }
        return fitsNode ? Cause.BLOCKED : Cause.TOO_BIG;
    }

    private List<JoinedApp> holders(int waiter, Cause cause) {
        if (cause != Cause.IDLE_HOLDER && cause != Cause.BLOCKED) {
            return List.of();
        }
        return holders(waiter, graph.app(waiter).need(), cause == Cause.IDLE_HOLDER);
    }

    /** The idle apps in the way of a need, or else those that never leave. */
    List<JoinedApp> holders(int waiter, Need need, boolean idle) {
        return holders.computeIfAbsent(
                        idle,
                        first -> new Holders(
                                apps,
                                graph,
                                !capacity.pooled().isEmpty(),
                                idle ? app -> graph.app(app).role() == Role.IDLE : afterIdle::isStuck))
                .at(
                        currentRoom.firstNode(need) < 0 ? need.nodes() : new BitSet(),
                        Arrays.stream(need.quotas()).filter(quota -> !currentRoom.fitsAt(need, quota)),
                        waiter);
    }
}
