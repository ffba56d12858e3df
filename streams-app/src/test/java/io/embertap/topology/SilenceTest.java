package io.embertap.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.embertap.analysis.RunMonitor;
import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.protocol.JobStart;
import io.embertap.protocol.RunKey;
import io.embertap.testing.FakeDriver;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SilenceTest {
    @RegisterExtension
    final Simulation cluster = new Simulation();

    @Test
    void aBusyDriverThatVanishesPagesUntilItIsHeardAgain() {
        busy("bystander");
        FakeDriver driver = busy("etl");
        vanish(115, driver);
        assertThat(cluster.findingRecords).isEmpty();
        cluster.pass(10);
        assertFiring("driver_lost", Severity.CRITICAL);

        cluster.resume(driver);
        cluster.pass(10);
        assertThat(cluster.firing()).isEmpty();
    }

    @Test
    void anIdleOneIsInfoAndResolvesAfterAnHour() {
        vanish(125, cluster.driver("notebook").start(Map.of()));
        assertFiring("driver_lost", Severity.INFO);

        cluster.jump(Duration.ofHours(1));
        cluster.pass(40);
        assertThat(cluster.firing()).isEmpty();
    }

    @Test
    void oneThatEndedBeforeItsBacklogWasSentIsInfo() {
        FakeDriver driver = busy("etl");
        driver.state.ended = true;
        vanish(125, driver);

        assertFiring("driver_lost", Severity.INFO);
    }

    @Test
    void oneWhoseNextAttemptHasStartedIsInfo() {
        vanish(30, busy("etl"));
        cluster.driver(RunKey.of("prod", "etl", "2", cluster.now()));
        cluster.pass(100);

        assertFiring("driver_lost", Severity.INFO);
    }

    @Test
    void aNextAttemptCountsThoughItsClockIsAYearBehind() {
        vanish(30, busy("etl"));
        cluster.driver(RunKey.of(
                "prod", "etl", "2", cluster.now() - Duration.ofDays(365).toMillis()));
        cluster.pass(100);

        assertFiring("driver_lost", Severity.INFO);
    }

    @Test
    void anEarlierAttemptWhoseClockWasAYearAheadIsNoExcuse() {
        FakeDriver first = cluster.driver(RunKey.of(
                "prod", "etl", "1", cluster.now() + Duration.ofDays(365).toMillis()));
        cluster.pass(10);
        cluster.end(first);
        vanish(130, busy("etl"));

        assertFiring("driver_lost", Severity.CRITICAL);
    }

    @Test
    void oneThatMayHaveEndedDuringAnOutageIsInfo() {
        vanish(0, busy("etl"));
        cluster.jump(Duration.ofMinutes(6));
        cluster.pass(150);

        assertFiring("driver_lost", Severity.INFO);
    }

    @Test
    void theSlowTicksOfAnIdleServiceAreNoOutage() {
        cluster.pass(40);
        cluster.jump(Duration.ofMillis(RunMonitor.IDLE_TICK_MS));
        FakeDriver driver = cluster.driver("etl").start(Map.of()).work();
        driver.send(new JobStart());
        driver.heartbeat();
        vanish(130, driver);

        assertFiring("driver_lost", Severity.CRITICAL);
    }

    @Test
    void oneThatMayHaveEndedWhileItsClusterWasBrieflyCutOffIsInfo() {
        FakeDriver[] others = {busy("a"), busy("b")};
        vanish(40, busy("etl"), others[0], others[1]);
        cluster.resume(others);

        cluster.pass(100);

        assertFiring("driver_lost", Severity.INFO);
    }

    @Test
    void aDriversOwnPauseBeforeItDiesIsNoExcuse() {
        FakeDriver driver = busy("etl");
        vanish(20, driver);
        driver.heartbeat();

        cluster.pass(130);

        assertFiring("driver_lost", Severity.CRITICAL);
    }

    @Test
    void aNeighboursPauseIsNoSuchExcuse() {
        busy("a");
        FakeDriver pausing = busy("b");
        vanish(40, busy("etl"), pausing);
        cluster.resume(pausing);

        cluster.pass(100);

        assertFiring("driver_lost", Severity.CRITICAL);
    }

    @Test
    void aWholeClusterIsOneWarningAndThoseThatStayAwayRaiseNothing() {
        FakeDriver returning = busy("a");
        vanish(300, returning, busy("b"), busy("c"));
        assertFiring("telemetry_lost", Severity.WARNING);

        cluster.resume(returning);
        cluster.pass(300);
        assertThat(cluster.firing()).isEmpty();
        assertThat(cluster.findingRecords.stream().map(Finding::id).distinct()).hasSize(1);
    }

    @Test
    void anAppThatEndedInOneSilenceDoesNotMakeTheNextOneOld() {
        FakeDriver[] lasting = {busy("a"), busy("b")};
        vanish(200, busy("ending"), lasting[0], lasting[1]);
        cluster.resume(lasting);
        cluster.pass(600);

        vanish(200, lasting);

        assertFiring("telemetry_lost", Severity.WARNING);
        assertThat(cluster.firing().get(0).appIds()).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void twoBusyDriversThatDieTogetherPageOnceAndExpire() {
        vanish(590, busy("a"), busy("b"));
        assertFiring("telemetry_lost", Severity.WARNING);

        cluster.pass(20);
        assertThat(cluster.firing()).extracting(Finding::severity).containsExactly(Severity.CRITICAL);

        cluster.jump(Duration.ofHours(1));
        cluster.pass(40);
        assertThat(cluster.findingRecords)
                .extracting(Finding::resolution)
                .containsExactly(null, null, Finding.Resolution.EXPIRED);
    }

    @Test
    void aClusterWhoseAppsAllEndedInACutNeverPagesOnceItIsHeardAgain() {
        vanish(400, busy("a"), busy("b"));
        busy("later");
        cluster.pass(500);

        assertFiring("telemetry_lost", Severity.WARNING);
    }

    @Test
    void aPossibleCutDoesNotHideTheNextDeathAndNoLaterAppTakesBackItsPage() {
        vanish(400, busy("a"), busy("b"));
        vanish(610, busy("c"), busy("d"));
        assertThat(cluster.firing()).extracting(Finding::severity).containsExactly(Severity.CRITICAL);

        busy("later");
        cluster.pass(60);
        assertThat(cluster.firing()).extracting(Finding::severity).containsExactly(Severity.CRITICAL);
    }

    @Test
    void aLaterAppIsNoExcuseIfTheRouteWasUpAllAlong() {
        busy("bystander");
        vanish(400, IntStream.range(0, 10).mapToObj(app -> busy("etl" + app)).toArray(FakeDriver[]::new));
        busy("later");
        cluster.pass(300);

        assertThat(cluster.firing())
                .extracting(Finding::type, Finding::severity)
                .containsExactly(tuple("telemetry_lost", Severity.CRITICAL));
    }

    @Test
    void idleDriversThatFallSilentTogetherNeverPage() {
        vanish(900, cluster.driver("a").start(Map.of()), cluster.driver("b").start(Map.of()));

        assertFiring("telemetry_lost", Severity.WARNING);
    }

    @Test
    void busyDriversThatMayHaveEndedDuringAnOutageNeverPage() {
        vanish(0, busy("a"), busy("b"));
        cluster.jump(Duration.ofMinutes(6));
        cluster.pass(900);

        assertFiring("telemetry_lost", Severity.WARNING);
    }

    @Test
    void twoOfManyAreTwoLostDrivers() {
        IntStream.range(0, 5).forEach(app -> busy("bystander" + app));
        vanish(130, busy("a"), busy("b"));

        assertThat(cluster.firing()).extracting(Finding::type).containsExactly("driver_lost", "driver_lost");
    }

    @Test
    void aLostRouteToManyOneAppClustersPagesForNone() {
        FakeDriver[] fleet = IntStream.range(0, 6)
                .mapToObj(app -> cluster.driver(RunKey.of("job-cluster-" + app, "etl", null, 1)))
                .toArray(FakeDriver[]::new);
        List.of(fleet).forEach(driver -> driver.work().send(new JobStart()));
        vanish(300, fleet);

        assertThat(cluster.findingRecords).extracting(Finding::type).containsOnly("telemetry_lost");
    }

    private FakeDriver busy(String appId) {
        FakeDriver driver = cluster.driver(appId).start(Map.of()).work();
        driver.send(new JobStart());
        return driver;
    }

    private void vanish(long seconds, FakeDriver... drivers) {
        cluster.pass(40);
        cluster.silence(drivers);
        cluster.pass(seconds);
    }

    private void assertFiring(String type, Severity severity) {
        assertThat(cluster.findingRecords)
                .extracting(Finding::type, Finding::severity)
                .containsOnly(tuple(type, severity));
        assertThat(cluster.firing()).hasSize(1);
    }
}
