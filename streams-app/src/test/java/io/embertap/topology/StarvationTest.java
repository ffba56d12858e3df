package io.embertap.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.protocol.ClusterManager;
import io.embertap.testing.FakeDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StarvationTest {
    @RegisterExtension
    final Simulation cluster = new Simulation();

    @Test
    void warnsThenPagesThenResolves() {
        FakeDriver driver = cluster.driver("etl").starve(4);
        cluster.pass(115);
        assertThat(cluster.findingRecords).isEmpty();
        cluster.pass(10);
        assertThat(cluster.firing())
                .extracting(Finding::type, Finding::severity)
                .containsExactly(tuple("executor_starvation", Severity.WARNING));
        cluster.pass(480);
        assertThat(cluster.firing()).extracting(Finding::severity).containsExactly(Severity.CRITICAL);

        driver.work();
        cluster.pass(5);

        assertThat(cluster.firing()).isEmpty();
        assertThat(cluster.findingRecords.stream().map(Finding::id).distinct()).hasSize(1);
    }

    @Test
    void timeInAQueueDoesNotCountTowardsAPage() {
        FakeDriver ahead = cluster.driver("busy").work();
        cluster.driver("etl").starve(4);
        cluster.pass(900);
        ahead.idle();

        cluster.pass(500);
        assertThat(cluster.findingRecords).extracting(Finding::severity).containsOnly(Severity.WARNING);

        cluster.pass(120);
        assertThat(cluster.firing()).extracting(Finding::severity).containsExactly(Severity.CRITICAL);
    }

    @Test
    void anAppsOwnThresholdReplacesTheServices() {
        cluster.driver("patient").starve(4).app.stallAfterMs = 600_000L;
        cluster.pass(595);
        assertThat(cluster.findingRecords).isEmpty();
        cluster.pass(10);
        assertThat(cluster.firing()).hasSize(1);
    }

    @Test
    void idleLocalAndJammedAppsRaiseNothing() {
        cluster.driver("idle");
        cluster.driver("local").starve(4).app.placement.manager = ClusterManager.LOCAL;
        cluster.driver("jammed").starve(4).jamBus();
        cluster.pass(700);

        assertThat(cluster.fleet().apps().all(app -> true)).hasSize(3);
        assertThat(cluster.findingRecords).isEmpty();
    }

    @Test
    void lostBatchesDoNotHideIt() {
        FakeDriver driver = cluster.driver("etl").starve(4);
        cluster.pass(60);
        driver.loseBatch();
        cluster.pass(65);

        assertThat(cluster.firing()).hasSize(1);
    }

    @Test
    void aHostileAppIdStaysOneArgumentOfTheRemedy() {
        cluster.driver("x; echo 'hi'").starve(4);
        cluster.pass(125);

        assertThat(cluster.firing().get(0).remedy()).contains("-l 'spark-app-selector=x; echo '\\''hi'\\'''");
    }
}
