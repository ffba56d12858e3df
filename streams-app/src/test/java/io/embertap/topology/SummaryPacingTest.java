package io.embertap.topology;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.embertap.api.AppSummary;
import io.embertap.profile.RunProfile;
import io.embertap.testing.FakeDriver;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SummaryPacingTest {
    @RegisterExtension
    final Simulation cluster = new Simulation();

    private final List<AppSummary> published = new ArrayList<>();

    /** One of so many partitions that it has two summaries a second. */
    private final SummaryPacer pacer = new SummaryPacer(SummaryPacer.PER_SECOND / 2, published::add);

    @Test
    void runningAppsTakeTurnsAtAFixedRateWithTheirLatestFigures() {
        List<FakeDriver> drivers =
                IntStream.range(0, 10).mapToObj(app -> running("app-" + app)).toList();
        drivers.forEach(driver -> pacer.offer(cluster.summary(driver)));
        assertThat(published).hasSize(10);

        for (int second = 1; second <= 5; second++) {
            published.clear();
            cluster.pass(5);
            drivers.forEach(driver -> pacer.offer(cluster.summary(driver)));
            pacer.release(1000L * second);

            assertThat(published)
                    .containsExactly(
                            cluster.summary(drivers.get(2 * second - 2)), cluster.summary(drivers.get(2 * second - 1)));
        }
    }

    @Test
    void aSilenceAndAnEndGoAtOnceAndNothingOlderFollows() {
        FakeDriver driver = running("etl");
        pacer.offer(cluster.summary(driver));
        cluster.silence(driver);
        cluster.pass(30);
        pacer.offer(cluster.summary(driver));
        pacer.offer(cluster.summary(driver));
        cluster.end(driver);
        pacer.offer(cluster.summary(driver));
        pacer.release(60_000);

        assertThat(published)
                .extracting(AppSummary::state, app -> app.now() != null)
                .containsExactly(
                        tuple(RunProfile.State.RUNNING, true),
                        tuple(RunProfile.State.RUNNING, false),
                        tuple(RunProfile.State.ENDED, false));
    }

    @Test
    void theTopicDoesNotTurnBackAReplicasOwnFiguresUnlessTheBrokersClockWent() {
        FakeDriver driver = running("etl");
        AppSummary earlier = cluster.summary(driver);
        cluster.pass(10);
        AppSummary later = cluster.summary(driver);

        cluster.fleet().published(driver.runId(), earlier);
        cluster.fleet().refresh(earlier);
        assertThat(cluster.summary(driver)).isEqualTo(later);

        cluster.pass(600);
        cluster.fleet().published(driver.runId(), earlier);
        assertThat(cluster.summary(driver)).isEqualTo(earlier);
    }

    @Test
    void whatIsNotYetCommittedNeitherListsARunNorRevivesOne() {
        FakeDriver driver = running("etl");
        AppSummary uncommitted = cluster.summary(driver);
        cluster.end(driver);

        cluster.fleet().refresh(uncommitted);
        assertThat(cluster.summary(driver).state()).isEqualTo(RunProfile.State.ENDED);

        cluster.fleet().published(driver.runId(), null);
        cluster.fleet().refresh(uncommitted);
        assertThat(cluster.fleet().apps().get(driver.runId())).isEmpty();
    }

    private FakeDriver running(String appId) {
        FakeDriver driver = cluster.driver(appId).start(Map.of());
        cluster.pass(5);
        return driver;
    }
}
