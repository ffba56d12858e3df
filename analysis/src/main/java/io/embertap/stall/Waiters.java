package io.embertap.stall;

import io.embertap.capacity.Demand;
import io.embertap.capacity.Tenant;
import io.embertap.finding.DeadlockEvidence;
import io.embertap.protocol.Placement;
import java.util.List;
import java.util.Objects;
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

    static DeadlockEvidence.Waiter describe(Occupant app) {
        Tenant tenant = app.tenant();
        Demand demand = app.demand();
        Tenant.Request request = tenant.request();
        return new DeadlockEvidence.Watched(
                tenant.id(),
                app.run() == null ? null : app.run().name(),
                app.run() != null,
                tenant.namespace().isEmpty() ? null : tenant.namespace(),
                tenant.driver(),
                demand == null || !demand.starved() ? null : demand.starvedMs(),
                tenant.executors(),
                tenant.held(any -> true).quantities(),
                tenant.holdings().stream()
                        .map(Tenant.Holding::node)
                        .filter(Objects::nonNull)
                        .distinct()
                        .limit(5)
                        .toList(),
                request == null ? null : request.amounts().quantities(),
                request == null ? null : request.message(),
                tenant.startProblem());
    }
}
