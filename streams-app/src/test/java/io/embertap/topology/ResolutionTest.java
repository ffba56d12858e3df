package io.embertap.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.driver.app.RapidsPlugin;
import io.embertap.finding.Finding;
import io.embertap.fleet.RunOrder;
import io.embertap.page.FleetFilter;
import io.embertap.page.FleetPage;
import io.embertap.page.Frame;
import io.embertap.page.Pages;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.Environment;
import io.embertap.protocol.ThreadSample;
import io.embertap.testing.FakeDriver;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A finding says how it ended, and one that was never put right goes on marking its run. */
class ResolutionTest {
    @RegisterExtension
    final Simulation cluster = new Simulation();

    @Test
    void aWrongResultExpiresAndIsNeverShownAsGood() {
        FakeDriver driver = cluster.driver("etl").start(Map.of());
        driver.shuffle(0, 41);
        cluster.end(driver);
        cluster.jump(Duration.ofHours(1));
        cluster.pass(5);

        assertThat(only().resolution()).isEqualTo(Finding.Resolution.EXPIRED);
        assertThat(fleetPage())
                .containsPattern("badge critical\"[^>]*>Shuffle corruption")
                .contains(">expired<")
                .doesNotContain("badge good");
    }

    @Test
    void aStallClearsOrEndsWithItsApp() {
        FakeDriver recovers = stalled("recovers");
        FakeDriver ends = stalled("ends");
        cluster.pass(10);

        recovers.state.deadlockedMs = null;
        cluster.end(ends);

        assertThat(cluster.fleet().findingsOf(recovers.runId()))
                .extracting(Finding::resolution)
                .containsExactly(Finding.Resolution.CLEARED);
        assertThat(cluster.fleet().findingsOf(ends.runId()))
                .extracting(Finding::resolution)
                .containsExactly(Finding.Resolution.APP_ENDED);
        assertThat(fleetPage()).containsOnlyOnce(">Job stalled</a>").contains(">app ended<", ">cleared<");
    }

    @Test
    void aRuleThatThrowsSilencesNoOther() {
        FakeDriver driver = cluster.driver("etl");
        driver.send(rapids("no version"));
        driver.addExecutor(2);
        driver.stage(0, 4, 5000);
        driver.shuffle(0, 41);

        cluster.end(driver);

        assertThat(cluster.firing()).extracting(Finding::type).containsExactly("shuffle_corruption");
        assertThat(cluster.summary(driver).state()).isEqualTo(RunProfile.State.ENDED);
        double errors = cluster.counter("embertap_errors_total");
        assertThat(errors).isPositive();
        cluster.expectErrors((int) errors);
    }

    @Test
    void aTuningFindingIsNotClearedWhileATuningRuleThrows() {
        FakeDriver driver = cluster.driver("etl");
        driver.send(rapids("24.10.0", "25.02.0"));
        driver.addExecutor(2);
        driver.stage(0, 4, 5000);
        cluster.pass(30);
        assertThat(cluster.firing()).extracting(Finding::type).containsExactly("gpu_setup");

        driver.send(rapids("no version"));
        cluster.pass(700);

        assertThat(cluster.firing()).extracting(Finding::type).containsExactly("gpu_setup");
        cluster.expectErrors((int) cluster.counter("embertap_errors_total"));
    }

    private static Environment rapids(String... versions) {
        Environment environment = new Environment();
        environment.settings.put("spark.plugins", RapidsPlugin.CLASS_NAME);
        environment.rapidsVersions.addAll(List.of(versions));
        return environment;
    }

    private FakeDriver stalled(String appId) {
        FakeDriver driver = cluster.driver(appId).start(Map.of()).work();
        driver.state.deadlockedMs = 600_000L;
        driver.state.deadlockedThreads.add(new ThreadSample());
        return driver;
    }

    private Finding only() {
        return cluster.fleet().findings().all(any -> true).get(0);
    }

    private String fleetPage() {
        return Pages.fleet(
                new Frame("./", cluster.now(), null, Map.of()),
                new FleetPage(cluster.fleet(), FleetFilter.ALL, RunOrder.START, ""));
    }
}
