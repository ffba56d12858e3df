package io.embertap.topology;

import io.embertap.capacity.Demand;
import io.embertap.cluster.DriverExit;
import io.embertap.protocol.ClusterManager;
import io.embertap.protocol.Placement;
import io.embertap.protocol.RunKey;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The latest run of each driver inside one cluster, until the cluster has said how that driver ended. */
final class WatchedDrivers {
    private static final int MAX_DRIVERS = 20_000;

    private final Map<String, RunKey> runs = new LinkedHashMap<>();

    synchronized void note(Demand demand) {
        Placement placement = demand.placement();
        RunKey run = RunKey.of(
                demand.member().cluster(),
                demand.member().appId(),
                null,
                demand.signs().startTime());
        if (placement.driverInCluster
                && placement.driverId != null
                && run.runId().equals(demand.runId())) {
            String id = placement.manager == ClusterManager.KUBERNETES
                    ? placement.queue + "/" + placement.driverId
                    : placement.driverId;
            runs.merge(id, run, (known, next) -> known.startTime > next.startTime ? known : next);
            if (runs.size() > MAX_DRIVERS) {
                runs.remove(runs.keySet().iterator().next());
            }
        }
    }

    synchronized Optional<RunKey> runOf(DriverExit exit) {
        return Optional.ofNullable(runs.get(exit.driverId()));
    }

    synchronized void forget(DriverExit exit) {
        runs.remove(exit.driverId());
    }
}
