package io.embertap.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.capacity.Demand;
import io.embertap.cluster.DriverExit;
import io.embertap.finding.AffectedApp;
import io.embertap.protocol.AppInfo;
import io.embertap.protocol.ClusterManager;
import io.embertap.protocol.RunKey;
import io.embertap.protocol.RunOutcome;
import org.junit.jupiter.api.Test;

/** Which run a YARN app's final status belongs to. */
class WatchedDriversTest {
    private static final String APP = "application_1_0001";

    private final WatchedDrivers drivers = new WatchedDrivers();

    @Test
    void toTheLastAttemptAlone() {
        note("1");
        assertThat(drivers.runOf(exit(RunOutcome.SUCCEEDED, "2"))).isEmpty();

        RunKey second = note("2");
        assertThat(drivers.runOf(exit(RunOutcome.SUCCEEDED, "2")).map(RunKey::runId))
                .contains(second.runId());
    }

    @Test
    void toAClientUnlessItIsSuccess() {
        note(null);

        assertThat(drivers.runOf(exit(RunOutcome.SUCCEEDED, "1"))).isEmpty();
        assertThat(drivers.runOf(exit(RunOutcome.KILLED, "1"))).isPresent();
    }

    private RunKey note(String attempt) {
        RunKey run = RunKey.of("prod", APP, attempt, attempt == null ? 0 : Long.parseLong(attempt));
        AppInfo app = new AppInfo();
        app.placement.manager = ClusterManager.YARN;
        app.placement.driverInCluster = attempt != null;
        drivers.note(new Demand(
                AffectedApp.of(run, app),
                "",
                app.placement,
                Demand.Presence.GONE,
                1,
                0,
                0,
                0,
                false,
                0,
                new Demand.Signs(run.startTime, 0, 0, false, false, false, false, false, 0, attempt, 0, 0)));
        return run;
    }

    private static DriverExit exit(RunOutcome outcome, String attempt) {
        return new DriverExit(APP, outcome, null, null, attempt);
    }
}
