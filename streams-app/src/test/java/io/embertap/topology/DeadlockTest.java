package io.embertap.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.embertap.finding.Confidence;
import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.ClusterManager;
import io.embertap.protocol.RunKey;
import io.embertap.testing.FakeDriver;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The default threshold is 120 s, and a suspicion pages after five of them. */
class DeadlockTest {
    @RegisterExtension
    final Simulation cluster = new Simulation();

    @Test
    void warnsThenPagesThenResolvesAsOneFinding() {
        FakeDriver first = cluster.driver("first").starve(4);
        FakeDriver second = cluster.driver(RunKey.of("prod", "second", null, cluster.now() + 1))
                .starve(4);
        second.app.placement.driverId = "second-driver";

        cluster.pass(115);
        assertThat(cluster.findingRecords).isEmpty();

        cluster.pass(10);
        assertThat(cluster.firing()).singleElement().satisfies(finding -> {
            assertThat(finding.type()).isEqualTo("scheduling_deadlock");
            assertThat(finding.severity()).isEqualTo(Severity.WARNING);
            assertThat(finding.confidence()).isEqualTo(Confidence.SUSPECTED);
            assertThat(finding.appIds()).containsExactly("first", "second");
            assertThat(finding.remedy()).contains("\nkubectl delete pod second-driver -n default\n");
        });

        cluster.pass(470);
        assertThat(cluster.firing()).extracting(Finding::severity).containsExactly(Severity.WARNING);
        cluster.pass(10);
        assertThat(cluster.firing()).extracting(Finding::severity).containsExactly(Severity.CRITICAL);

        cluster.end(second);
        cluster.pass(60);
        first.work();
        cluster.pass(300);
        assertThat(cluster.firing()).isEmpty();
        assertThat(cluster.findingRecords.stream().map(Finding::id).distinct()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "YARN, yarn application -kill (first|second)",
        "STANDALONE, Client kill spark://master:7077 driver-(first|second)"
    })
    void theCommandNamesWhatTheServiceKnows(ClusterManager manager, String command) {
        for (FakeDriver driver : starveTwo()) {
            driver.app.placement.manager = manager;
            driver.app.placement.nodes = "spark://master:7077";
            driver.app.placement.driverId = "driver-" + driver.run.appId;
        }

        cluster.pass(130);

        assertThat(cluster.firing().get(0).remedy()).containsPattern(command + "\n");
    }

    @Test
    void keepsItsIdWhenAThirdDriverJoins() {
        starveTwo();
        cluster.pass(130);
        String id = cluster.firing().get(0).id();

        cluster.driver("third").starve(1);
        cluster.pass(300);

        assertThat(cluster.firing())
                .extracting(Finding::id, finding -> finding.runIds().size())
                .containsExactly(tuple(id, 3));
    }

    @Test
    void driversThatStartApartAreStillOneFinding() {
        cluster.driver("first").starve(4);
        cluster.pass(60);
        cluster.driver("second").starve(4);
        cluster.pass(200);

        assertThat(cluster.findingRecords).extracting(Finding::type).containsOnly("scheduling_deadlock");
    }

    @Test
    void aSlowScaleUpRaisesNothing() {
        List<FakeDriver> drivers = starveTwo();
        cluster.pass(110);
        drivers.forEach(FakeDriver::work);
        cluster.pass(700);

        assertThat(cluster.findingRecords).isEmpty();
    }

    @Test
    void queueingBehindAWorkingAppNeverPages() {
        cluster.driver("busy").work();
        starveTwo();
        cluster.pass(900);

        assertThat(cluster.findingRecords)
                .extracting(Finding::type, Finding::severity)
                .containsOnly(tuple("executor_starvation", Severity.WARNING));
    }

    @Test
    void aQuotaCanDeadlockOneNamespaceOfABusyCluster() {
        cluster.driver("busy").work().app.placement.queue = "other";
        starveTwo();
        cluster.pass(130);

        assertThat(cluster.firing()).extracting(Finding::type).containsExactly("scheduling_deadlock");
    }

    @Test
    void oneNamespacePagesOnlyOnceALaterAppHasBeenServed() {
        cluster.driver("busy").work().app.placement.queue = "other";
        starveTwo();
        cluster.pass(900);
        assertThat(cluster.findingRecords).extracting(Finding::severity).containsOnly(Severity.WARNING);

        cluster.driver("later").work().app.placement.queue = "other";
        cluster.pass(10);

        assertThat(cluster.firing()).extracting(Finding::severity).containsExactly(Severity.CRITICAL);
    }

    @Test
    void aLongQueueDoesNotPageWhenTheAppAheadPauses() {
        FakeDriver ahead = cluster.driver("busy").work();
        starveTwo();
        cluster.pass(900);
        ahead.idle();

        cluster.pass(500);
        assertThat(cluster.findingRecords).extracting(Finding::severity).containsOnly(Severity.WARNING);

        cluster.pass(120);
        assertThat(cluster.firing()).extracting(Finding::severity).containsExactly(Severity.CRITICAL);
    }

    @Test
    void driversThatComeAndGoUnservedDoNotPutThePageOff() {
        starveTwo();
        FakeDriver impatient = cluster.driver("impatient").starve(4);
        cluster.pass(300);
        cluster.end(impatient);

        cluster.pass(305);

        assertThat(cluster.firing()).extracting(Finding::severity).containsExactly(Severity.CRITICAL);
    }

    @Test
    void driversThatHoldNothingOrShareNothingAreNoDeadlock() {
        cluster.driver("client-mode").starve(4).app.placement.driverInCluster = false;
        cluster.driver("on-gpus").starve(4).app.placement.nodes = "pool=gpu";
        cluster.driver(RunKey.of("staging", "elsewhere", null, cluster.now())).starve(4);
        cluster.driver("alone").starve(4);
        cluster.pass(250);

        assertThat(cluster.firing()).hasSize(4);
        assertThat(cluster.findingRecords).extracting(Finding::type).containsOnly("executor_starvation");
    }

    @Test
    void driversWithNoJobNeverPage() {
        cluster.driver("notebook").starve(0);
        cluster.driver("shell").starve(0);
        cluster.pass(900);

        assertThat(cluster.findingRecords).extracting(Finding::severity).containsOnly(Severity.WARNING);
    }

    @Test
    void oneTeamCannotMuteItForAnother() {
        List<FakeDriver> drivers = starveTwo();
        drivers.get(0).app.mute = List.of("scheduling_deadlock");
        drivers.get(0).app.labels = Map.of("team", "ads", "site", "north");
        drivers.get(1).app.labels = Map.of("team", "search", "site", "north");
        cluster.pass(610);
        assertThat(cluster.firing())
                .extracting(Finding::severity, Finding::labels)
                .containsExactly(tuple(Severity.CRITICAL, Map.of("site", "north")));

        drivers.get(1).app.mute = List.of("scheduling_deadlock");
        cluster.pass(65);
        assertThat(cluster.firing())
                .extracting(Finding::severity, Finding::muted)
                .containsExactly(tuple(Severity.WARNING, true));
    }

    @Test
    void driversThatFallSilentAreLostAndNotDeadlocked() {
        List<FakeDriver> drivers = starveTwo();
        cluster.pass(60);
        drivers.forEach(cluster::silence);
        cluster.pass(700);

        assertThat(cluster.findingRecords).extracting(Finding::type).containsOnly("telemetry_lost");
        assertThat(cluster.summary(drivers.get(0)).state()).isEqualTo(RunProfile.State.LOST);
    }

    @Test
    void anOutageOfKafkaNeitherResolvesNorRepeatsIt() {
        starveTwo();
        cluster.pass(130);
        cluster.jump(Duration.ofHours(1));
        cluster.pass(60);

        assertThat(cluster.findingRecords).extracting(Finding::state).containsOnly(Finding.State.FIRING);
        assertThat(cluster.findingRecords.stream().map(Finding::id).distinct()).hasSize(1);
    }

    @Test
    void aStallThatEndedWhileTheServiceWasDownRaisesNothing() {
        List<FakeDriver> drivers = starveTwo();
        cluster.processLate(Duration.ofHours(1), () -> {
            for (int beat = 0; beat < 200; beat++) {
                cluster.jump(Duration.ofSeconds(5));
                drivers.forEach(FakeDriver::heartbeat);
            }
            drivers.forEach(driver -> driver.work().heartbeat());
        });
        cluster.pass(60);

        assertThat(cluster.findingRecords).isEmpty();
    }

    private List<FakeDriver> starveTwo() {
        return List.of(
                cluster.driver("first").starve(4), cluster.driver("second").starve(4));
    }
}
