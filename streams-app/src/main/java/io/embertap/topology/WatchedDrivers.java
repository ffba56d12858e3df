package io.embertap.topology;

import io.embertap.capacity.Demand;
import io.embertap.cluster.DriverExit;
import io.embertap.protocol.Placement;
import io.embertap.protocol.RunKey;
import io.embertap.protocol.RunOutcome;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The latest run of each driver inside one cluster, until the cluster has said how that driver ended. */
final class WatchedDrivers {
    private static final int MAX_DRIVERS = 20_000;

    private final Map<String, Driver> runs = new LinkedHashMap<>();

    synchronized void note(Demand demand) {
        Placement placement = demand.placement();
        RunKey run = RunKey.of(
                demand.member().cluster(),
                demand.member().appId(),
                demand.signs().attempt(),
                demand.signs().startTime());
        String id = switch (placement.manager) {
            case YARN -> run.appId;
            case KUBERNETES -> placement.driverId == null ? null : placement.queue + "/" + placement.driverId;
            case STANDALONE, LOCAL, OTHER -> placement.driverId;
        };
        if (demand.holdsRoom() && id != null && run.runId().equals(demand.runId())) {
            runs.merge(
                    id,
                    new Driver(run, placement.driverInCluster),
                    (known, next) -> known.run.startTime > next.run.startTime ? known : next);
            if (runs.size() > MAX_DRIVERS) {
                runs.remove(runs.keySet().iterator().next());
            }
        }
    }

    /** In client mode, YARN reports success whenever the driver lets go of it, however the program ends. */
    synchronized Optional<RunKey> runOf(DriverExit exit) {
        return Optional.ofNullable(runs.get(exit.driverId()))
                .filter(driver -> driver.inCluster
                        ? exit.attempt() == null || exit.attempt().equals(driver.run.attempt)
                        : exit.outcome() != RunOutcome.SUCCEEDED)
                .map(Driver::run);
    }

    synchronized void forget(DriverExit exit) {
        runs.remove(exit.driverId());
    }

    private record Driver(RunKey run, boolean inCluster) {}
}
