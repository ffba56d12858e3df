package io.embertap.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.api.Checks;
import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.protocol.Event;
import io.embertap.testing.Digests;
import io.embertap.testing.FakeDriver;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class CorruptionTest {
    @RegisterExtension
    final Simulation cluster = new Simulation();

    @Test
    void pagesOnceForAnHourHoweverShortItsApp() {
        FakeDriver driver = cluster.driver("short").start(Map.of());
        driver.addExecutor(2);
        driver.shuffle(0, 41);
        driver.shuffle(1, 0);
        cluster.end(driver);

        assertThat(cluster.firing()).singleElement().satisfies(finding -> {
            assertThat(finding.type()).isEqualTo("shuffle_corruption");
            assertThat(finding.severity()).isEqualTo(Severity.CRITICAL);
            assertThat(finding.evidence()).containsEntry("mismatchedReads", 2);
            assertThat(finding.evidence().toString()).contains("node-a");
        });
        cluster.jump(Duration.ofMinutes(59));
        cluster.pass(5);
        assertThat(cluster.firing()).hasSize(1);

        cluster.pass(60);
        assertThat(cluster.findingRecords)
                .extracting(Finding::state)
                .containsExactly(Finding.State.FIRING, Finding.State.RESOLVED);
    }

    @Test
    void damageFromWhileTheServiceWasDownStillPages() {
        FakeDriver driver = cluster.driver("overnight");
        cluster.silence(driver);
        cluster.processLate(Duration.ofHours(8), () -> {
            driver.start(Map.of()).shuffle(0, 41);
            cluster.jump(Duration.ofSeconds(5));
            driver.end();
        });
        cluster.pass(600);

        assertThat(cluster.firing()).hasSize(1);
    }

    @Test
    void matchingRepeatedAndMissingDigestsRaiseNothing() {
        FakeDriver driver = cluster.driver("healthy").start(Map.of());
        driver.shuffle(0, 42);
        driver.repeatBatch();
        driver.loseBatch();
        driver.send(Digests.read(1, 1, 2, 41, 7, 8));
        cluster.end(driver);

        assertThat(cluster.summary(driver).shuffleChecks())
                .isEqualTo(new Checks("on", null, 1, 0, Map.of("write_missing", 1L), null));
        assertThat(cluster.findingRecords).isEmpty();
    }

    @Test
    void digestsPastTheBudgetAreForgottenAndTheirReadsUnchecked() {
        FakeDriver driver = cluster.driver("long").start(Map.of());
        driver.send(IntStream.rangeClosed(0, 500)
                .mapToObj(shuffle -> Digests.write(shuffle, 0, 7, 2, 42))
                .toArray(Event[]::new));
        driver.send(Digests.read(0, 1, 2, 41, 7, 8), Digests.read(500, 1, 2, 42, 7, 8));
        cluster.pass(5);

        assertThat(cluster.summary(driver).shuffleChecks())
                .isEqualTo(new Checks("on", null, 1, 0, Map.of("write_missing", 1L), null));
    }
}
