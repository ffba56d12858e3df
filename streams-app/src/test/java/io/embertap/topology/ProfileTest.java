package io.embertap.topology;

import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static io.embertap.protocol.TaskColumn.GPU_MAX_DEVICE_MEMORY_BYTES;
import static io.embertap.protocol.TaskColumn.GPU_SEMAPHORE_WAIT;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.RunKey;
import io.embertap.testing.FakeDriver;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ProfileTest {
    @RegisterExtension
    final Simulation cluster = new Simulation();

    @Test
    void sumsAreExactAndQuantilesWithinOnePercent() {
        FakeDriver driver = cluster.driver("etl").start(Map.of());
        driver.stage(0, 1000, List.of(), task -> Map.of(EXECUTOR_RUN_TIME, 100L * (task + 1), INPUT_BYTES, 1L << 40));
        cluster.end(driver);

        JsonNode stage = cluster.detail(driver).at("/stages/0");
        assertThat(stage.path("numCompleteTasks").asInt()).isEqualTo(1000);
        assertThat(stage.path("executorRunTime").asLong()).isEqualTo(50_050_000);
        assertThat(stage.path("inputBytes").asLong()).isEqualTo(1000L << 40);
        assertThat(stage.path("outputBytes").asLong(-1)).isZero();
        assertThat(stage.at("/quantiles/executorRunTime/p50").asLong()).isCloseTo(50_000, within(500L));
        assertThat(stage.at("/quantiles/executorRunTime/max").asLong()).isEqualTo(100_000);
        assertThat(cluster.detail(driver).has("gpu")).isFalse();
        assertThat(cluster.summary(driver).complete()).isTrue();
    }

    @Test
    void gpuTimesAreSummedAndPeaksKept() {
        FakeDriver driver = cluster.driver("rapids").start(Map.of());
        driver.stage(
                0, 3, List.of(), task -> Map.of(GPU_SEMAPHORE_WAIT, 250L, GPU_MAX_DEVICE_MEMORY_BYTES, 100L * task));
        cluster.pass(5);

        assertThat(cluster.summary(driver).gpu().byName())
                .isEqualTo(Map.of("semaphoreWaitMs", 750L, "maxDeviceMemoryBytes", 200L));
    }

    @Test
    void aRepeatIsDroppedAndAGapMarksTheProfile() {
        FakeDriver driver = cluster.driver("etl").start(Map.of());
        driver.stage(0, 10, 100);
        driver.repeatBatch();
        cluster.pass(5);
        assertThat(cluster.summary(driver).totals().succeeded()).isEqualTo(10L);
        assertThat(cluster.summary(driver).complete()).isTrue();

        driver.loseBatch();
        cluster.pass(5);

        assertThat(cluster.summary(driver).complete()).isFalse();
        assertThat(cluster.counter("embertap_batches_repeated_total")).isEqualTo(1);
        assertThat(cluster.counter("embertap_batches_missed_total")).isEqualTo(1);
    }

    @Test
    void fewerTaskEndsThanAStageHadMarkTheProfile() {
        FakeDriver driver = cluster.driver("etl").start(Map.of());
        driver.send(driver.stageStart(0, 10, List.of()), driver.tasks(0, 7, task -> Map.of()), driver.stageEnd(0, 10));
        cluster.pass(5);

        assertThat(cluster.summary(driver).missing().tasks).isEqualTo(3);
        assertThat(cluster.summary(driver).complete()).isFalse();
    }

    @Test
    void runsWithOneAppIdStayApart() {
        List<FakeDriver> drivers = Stream.of(
                        RunKey.of("east", "application_1_1", "1", 1000),
                        RunKey.of("west", "application_1_1", "1", 1000),
                        RunKey.of("east", "application_1_1", "2", 1000),
                        RunKey.of("east", "application_1_1", "2", 2000))
                .map(cluster::driver)
                .toList();
        for (int run = 0; run < drivers.size(); run++) {
            drivers.get(run).start(Map.of()).stage(0, run + 1, 100);
        }
        cluster.pass(5);

        assertThat(drivers)
                .extracting(driver ->
                        cluster.detail(driver).at("/stages/0/numCompleteTasks").asInt())
                .containsExactly(1, 2, 3, 4);
        assertThat(cluster.fleet().find("application_1_1").orElseThrow().runId())
                .isEqualTo(drivers.get(3).runId());
    }

    @Test
    void windowsRollOnTheAppsOwnClock() {
        FakeDriver driver = cluster.driver("etl").start(Map.of());
        cluster.driver("from-the-future").skewMs = Duration.ofDays(3650).toMillis();
        int stageId = 0;
        for (int secondsToNext : new int[] {600, 420, 150, 30}) {
            driver.stage(stageId++, 10, 100);
            cluster.pass(secondsToNext);
        }

        JsonNode app = cluster.detail(driver);
        assertThat(Stream.of("1m", "5m", "15m")
                        .map(window ->
                                app.path("windows").path(window).path("tasks").asInt()))
                .containsExactly(10, 20, 30);
        assertThat(app.at("/timeline/steps")
                        .valueStream()
                        .mapToInt(step -> step.path("tasks").asInt())
                        .sum())
                .isEqualTo(40);
        assertThat(app.path("state").asText()).isEqualTo("running");
    }

    @Test
    void aLongAppKeepsItsLatestAndItsHeaviestStages() {
        FakeDriver driver = cluster.driver("stream").start(Map.of());
        driver.addExecutor(2);
        driver.stage(0, 2, 900_000);
        for (int stage = 1; stage <= 1500; stage++) {
            cluster.jump(Duration.ofMinutes(30));
            driver.stage(stage, 2, 100);
        }
        cluster.pass(5);

        JsonNode app = cluster.detail(driver);
        assertThat(app.at("/totals/executorRunTime").asLong()).isEqualTo(1_800_000 + 1500 * 200);
        assertThat(app.path("stages").size()).isBetween(1001, 1100);
        assertThat(app.path("stages").findValuesAsText("stageId"))
                .contains("0", "501", "1500")
                .doesNotContain("400");
        assertThat(app.at("/timeline/steps").size()).isBetween(120, 240);
        assertThat(app.at("/timeline/steps")
                        .valueStream()
                        .mapToInt(step -> step.path("tasks").asInt())
                        .sum())
                .isEqualTo(3002);
        assertThat(cluster.storedKeys()).hasSizeLessThan(2200);
    }

    @Test
    void aSilentRunIsLostAndComesBack() {
        FakeDriver driver = cluster.driver("etl").start(Map.of()).work();
        cluster.pass(5);
        cluster.silence(driver);
        cluster.pass(115);
        assertThat(cluster.summary(driver).state()).isEqualTo(RunProfile.State.RUNNING);
        assertThat(cluster.summary(driver).now()).isNull();
        cluster.pass(10);
        assertThat(cluster.summary(driver).state()).isEqualTo(RunProfile.State.LOST);

        cluster.resume(driver);
        cluster.pass(5);
        assertThat(cluster.summary(driver).state()).isEqualTo(RunProfile.State.RUNNING);
    }

    @Test
    void silenceDuringAnOutageDoesNotCount() {
        FakeDriver driver = cluster.driver("etl").start(Map.of()).work();
        cluster.pass(5);
        cluster.silence(driver);
        cluster.jump(Duration.ofHours(2));
        cluster.pass(100);

        assertThat(cluster.summary(driver).state()).isEqualTo(RunProfile.State.RUNNING);
    }

    @Test
    void allThatARunLeftExpires() {
        FakeDriver driver = cluster.driver("etl").start(Map.of()).starve(1);
        cluster.pass(130);
        driver.addExecutor(2);
        driver.stage(0, 10, 100);
        driver.shuffle(0, 41);
        cluster.end(driver);
        cluster.jump(Duration.ofDays(6));
        cluster.pass(60);
        assertThat(cluster.fleet().find("etl")).isPresent();

        cluster.jump(Duration.ofDays(1));
        cluster.pass(60);
        assertThat(cluster.fleet().find("etl")).isEmpty();
        assertThat(cluster.fleet().findingsOf(driver.runId())).hasSize(2);

        cluster.jump(Duration.ofDays(30));
        cluster.pass(60);
        assertThat(cluster.fleet().findingsOf(driver.runId())).isEmpty();
        assertThat(cluster.storedKeys()).isEmpty();
    }
}
