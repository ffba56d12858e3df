package io.embertap.stall;

import io.embertap.capacity.Demand;
import io.embertap.capacity.Tenant;
import io.embertap.finding.Evidence;
import io.embertap.protocol.Placement;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The evidence on waiting apps: what each holds and what it waits for. */
final class Waiters {
    private static final int MAX_DESCRIBED = 50;

    private Waiters() {}

    static List<Map<String, Object>> describe(List<Demand> apps) {
        return apps.stream()
                .limit(MAX_DESCRIBED)
                .map(app -> new Evidence()
                        .with("appId", app.member().appId())
                        .with("name", app.name())
                        .with("queue", app.placement().queue.isEmpty() ? null : app.placement().queue)
                        .with("starvedMs", app.starvedMs())
                        .with("pendingTasks", app.pendingTasks())
                        .with("driverHolds", size(app.placement().driverInCluster ? app.placement().driver : null))
                        .with("executorNeeds", size(app.placement().executor))
                        .build())
                .toList();
    }

    private static @Nullable Map<String, Object> size(Placement.@Nullable Resources size) {
        return size == null
                ? null
                : new Evidence()
                        .with("cores", size.cores)
                        .with("heapBytes", size.heapBytes)
                        .with("gpus", size.gpus)
                        .build();
    }

    static Map<String, Object> describe(Occupant app) {
        Tenant tenant = app.tenant();
        Demand demand = app.demand();
        Tenant.Request request = tenant.request();
        return new Evidence()
                .with("appId", tenant.id())
                .with("name", app.run() == null ? null : app.run().name())
                .with("hasListener", app.run() != null)
                .with("queue", tenant.namespace().isEmpty() ? null : tenant.namespace())
                .with("driver", tenant.driver())
                .with("starvedMs", demand == null || !demand.starved() ? null : demand.starvedMs())
                .with("executors", tenant.executors())
                .with("holds", tenant.held(any -> true).quantities())
                .with(
                        "holdsOn",
                        tenant.holdings().stream()
                                .map(Tenant.Holding::node)
                                .filter(Objects::nonNull)
                                .distinct()
                                .limit(5)
                                .toList())
                .with("needs", request == null ? null : request.amounts().quantities())
                .with("schedulerSays", request == null ? null : request.message())
                .with("startProblem", tenant.startProblem())
                .build();
    }
}
