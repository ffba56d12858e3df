package io.embertap.stall;

import io.embertap.capacity.Demand;
import io.embertap.capacity.WatchedApp;
import io.embertap.finding.AffectedApp;
import io.embertap.finding.DeadlockEvidence;
import io.embertap.protocol.Placement;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The evidence on waiting apps: what each holds and what it waits for. */
final class Waiters {
    private static final int MAX_DESCRIBED = 50;

    private Waiters() {}

    static List<DeadlockEvidence.Waiter> describe(List<Demand> apps) {
        return apps.stream()
                .limit(MAX_DESCRIBED)
                .<DeadlockEvidence.Waiter>map(app -> new DeadlockEvidence.Reported(
                        app.member().appId(),
                        app.name(),
                        app.placement().queue.isEmpty() ? null : app.placement().queue,
                        app.starvedMs(),
                        app.pendingTasks(),
                        size(app.placement().driverInCluster ? app.placement().driver : null),
                        size(app.placement().executor)))
                .toList();
    }

    private static DeadlockEvidence.@Nullable Size size(Placement.@Nullable Resources size) {
        return size == null ? null : new DeadlockEvidence.Size(size.cores, size.heapBytes, size.gpus);
    }

    /** An app that only its cluster tells of, labelled as its listener would label it. */
    static AffectedApp unheard(WatchedApp app, String cluster) {
        return app.yarn() == null
                ? AffectedApp.unheard(app.id(), cluster, app.namespace())
                : new AffectedApp(
                        "",
                        app.id(),
                        cluster,
                        Map.of(
                                "queue",
                                app.namespace().substring(app.namespace().lastIndexOf('.') + 1)),
                        List.of());
    }

    static String inWords(Map<String, String> quantities) {
        return quantities.entrySet().stream()
                .map(each -> each.getKey() + " " + each.getValue())
                .collect(Collectors.joining(", "));
    }

    static DeadlockEvidence.Waiter describe(JoinedApp app) {
        WatchedApp watched = app.watched();
        Demand demand = app.demand();
        WatchedApp.Request request = watched.request();
        return new DeadlockEvidence.Watched(
                watched.id(),
                app.run() == null ? null : app.run().name(),
                app.run() != null,
                watched.namespace().isEmpty() ? null : watched.namespace(),
                watched.driver(),
                demand == null || !demand.starved() ? null : demand.starvedMs(),
                watched.executors(),
                watched.held(any -> true).quantities(),
                watched.holdings().stream()
                        .map(WatchedApp.Holding::node)
                        .filter(node -> node != null && !node.equals(WatchedApp.Holding.UNKNOWN_NODE))
                        .distinct()
                        .limit(5)
                        .toList(),
                request == null ? null : request.amounts().quantities(),
                request == null ? null : request.message(),
                watched.startProblem());
    }
}
