package io.embertap.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.api.AppDetail;
import io.embertap.api.AppSummary;
import io.embertap.api.Json;
import io.embertap.cost.Prices;
import io.embertap.fleet.Fleet;
import io.embertap.page.AppPage;
import io.embertap.protocol.ApplicationStart;
import io.embertap.protocol.Batch;
import io.embertap.protocol.BatchCodec;
import io.embertap.protocol.Event;
import io.embertap.protocol.JobStart;
import io.embertap.protocol.RunKey;
import io.embertap.protocol.TaskColumn;
import io.embertap.testing.FakeDriver;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class LimitsTest {
    @RegisterExtension
    final Simulation cluster = new Simulation();

    @Tag("full")
    @Test
    void anAppOf100000StagesOverAMonthKeepsExactTotalsInRowsThatDoNotGrow() {
        FakeDriver driver = cluster.driver("stream").start(Map.of()).work();
        cluster.silence(driver);
        driver.addExecutor(4);

        List<String> early = runStages(driver, 0, 20_000);
        List<String> late = runStages(driver, 20_000, 100_000);

        assertThat(late.size()).isLessThanOrEqualTo(early.size());
        assertThat(cluster.summary(driver).totals().succeeded()).isEqualTo(100_000L);
        JsonNode app = cluster.detail(driver);
        assertThat(Duration.ofMillis(app.path("durationMs").asLong()).toDays()).isEqualTo(30);
        assertThat(app.path("stages")).hasSize(1100);
        assertThat(app.at("/timeline/steps").size()).isBetween(120, 240);
    }

    @Test
    void aFullListLosesTheRunsThatEndedFirstAndNeverOneThatRuns() {
        FakeDriver running = cluster.driver("running").start(Map.of());
        for (String name : List.of("first", "second", "third")) {
            cluster.end(cluster.driver(name).start(Map.of()));
        }

        Fleet small = new Fleet(2, Prices.NONE, Simulation.SETTINGS.tuning());
        cluster.fleet().apps().all(any -> true).forEach(app -> small.apps().set(app.runId(), app));

        assertThat(small.apps().all(any -> true))
                .extracting(AppSummary::appId)
                .containsExactly("third", "second", running.run.appId);
    }

    @Test
    void aDriverWhoseClockIsAheadDoesNotStayTheNewest() {
        cluster.end(cluster.driver(RunKey.of(
                "prod", "etl", null, cluster.now() + Duration.ofDays(365).toMillis())));

        FakeDriver next = cluster.driver("etl");
        cluster.pass(5);

        assertThat(cluster.fleet().find("etl")).map(AppSummary::runId).contains(next.runId());
    }

    @Test
    void aSummaryThatKafkaWouldRefuseIsLeftOutAndStopsNothing() {
        FakeDriver huge = cluster.driver("huge");
        cluster.silence(huge);
        // Each of these takes four bytes on the way in and in the store, and twelve on the way out.
        String labels = IntStream.range(0, 40)
                .mapToObj(label -> "\"l" + label + "\":\"" + "😀".repeat(4000) + "\"")
                .collect(Collectors.joining(","));
        String batch =
                new String(BatchCodec.encode(Batch.of(huge.run, "p", 0, List.of(new ApplicationStart()))), UTF_8);

        cluster.send(
                huge.runId(),
                batch.replace("\"labels\":{}", "\"labels\":{" + labels + "}").getBytes(UTF_8));
        FakeDriver other = cluster.driver("other").start(Map.of());
        cluster.pass(5);

        assertThat(cluster.fleet().apps().all(any -> true))
                .extracting(AppSummary::runId)
                .containsExactly(other.runId());
        cluster.expectErrors(1);
    }

    private List<String> runStages(FakeDriver driver, int from, int to) {
        int stagesPerBatch = 200;
        for (int first = from; first < to; first += stagesPerBatch) {
            cluster.jump(Duration.ofDays(30).dividedBy(100_000 / stagesPerBatch));
            List<Event> events = new ArrayList<>();
            for (int id = first; id < first + stagesPerBatch; id++) {
                JobStart job = new JobStart();
                job.jobId = id;
                events.addAll(List.of(
                        job,
                        driver.stageStart(id, 1, List.of()),
                        driver.tasks(id, 1, task -> Map.of(TaskColumn.EXECUTOR_RUN_TIME, 100L)),
                        driver.stageEnd(id, 1)));
            }
            driver.send(events.toArray(Event[]::new));
            driver.heartbeat();
        }
        cluster.pass(5);
        return cluster.storedKeys();
    }

    @Test
    void aLiveRunSaysHowManyStagesItNoLongerLists() throws IOException {
        FakeDriver driver = cluster.driver("long").start(Map.of());
        for (int stage = 0; stage < 1200; stage++) {
            driver.stage(stage, 1, 100);
        }
        cluster.pass(5);

        JsonNode app = cluster.detail(driver);
        int dropped = app.at("/dropped/stages").asInt();
        assertThat(dropped).isPositive().isEqualTo(1200 - app.path("stages").size());
        assertThat(app.has("whatIf")).isFalse();
        assertThat(new AppPage(Json.read(Json.bytes(app), AppDetail.class), List.of()).dropped())
                .isEqualTo(dropped + " stages");
    }
}
