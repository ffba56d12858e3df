package io.embertap.stall;

import io.embertap.capacity.Demand;
import io.embertap.finding.Evidence;
import io.embertap.protocol.Placement;
import java.util.List;
import java.util.Map;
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
}
