package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.Children;
import io.embertap.harness.ExampleJob;
import io.embertap.startup.Ports;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Hung tasks, thread deadlocks, lost drivers, and the healthy things that look like them. */
class OtherStallsIT {
    private static final String STALLED = "job_stalled";

    @RegisterExtension
    final Bench bench = new Bench();

    @Test
    void aHungTaskWarnsWithItsStackAndAKilledDriverPages() throws Exception {
        RunningService service = bench.service();
        Children.Child job = bench.start(slow("hung", service), 4);

        JsonNode finding = service.awaitFinding(bench.name, STALLED, "severity", "warning");
        assertThat(finding.path("confidence").asText()).isEqualTo("suspected");
        await().atMost(RunningService.PATIENCE)
                .untilAsserted(() -> assertThat(service.findings(bench.name).toString())
                        .contains("waitForDatabase", "\"cpuShare\":0.0"));

        job.kill();
        service.awaitFinding(bench.name, "driver_lost", "severity", "critical");
        service.awaitFinding(bench.name, STALLED, "state", "resolved");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', value = "deadlock|3|local-cluster[1,1,1024]")
    void aThreadDeadlockIsConfirmed(String kind, int spark, String master) throws Exception {
        bench.start(
                slow(kind, bench.service()).set("spark.master", master).set("spark.embertap.stall.after", "20s"),
                spark);

        JsonNode finding = bench.service().awaitFinding(bench.name, STALLED, "severity", "critical");
        assertThat(finding.path("confidence").asText()).isEqualTo("confirmed");
        assertThat(finding.at("/evidence/threads"))
                .hasSize(2)
                .allMatch(thread -> thread.at("/stack/0").asText().contains("lockBoth"));
    }

    @Test
    void eachAilingStreamGetsItsFindingAndAWaitingOneNone() throws Exception {
        Path empty = Files.createDirectory(bench.directory.resolve("inbox"));
        bench.start(
                bench.job("AilingStreams")
                        .set("spark.embertap.stall.after", "10s")
                        .arguments(empty.toString()),
                4);

        Map.of(
                        "streaming_query_failed",
                        "failing",
                        "streaming_watermark_stuck",
                        "timeless",
                        "streaming_falling_behind",
                        "slow")
                .forEach((type, query) -> assertThat(bench.service()
                                .awaitFinding(bench.name, type, "state", "firing")
                                .path("evidence")
                                .findValuesAsText("name"))
                        .contains(query));
        assertThat(bench.service().findings(bench.name).toString()).doesNotContain("waiting", STALLED);
    }

    @Tag("full")
    @Test
    void soIsOneInTheDriver() throws Exception {
        aThreadDeadlockIsConfirmed("driver-deadlock", 4, "local[2]");
    }

    @ParameterizedTest
    @ValueSource(strings = "reading")
    void aHealthyLookAlikeRaisesNothing(String kind) throws Exception {
        Children.Child job = bench.start(slow(kind, bench.service()), 4);

        stayQuiet(bench.service(), 15);
        assertThat(job.process().isAlive()).isTrue();
    }

    @Tag("full")
    @Test
    void aBarrierStageWithTooFewSlotsCannotBeSeen() throws Exception {
        aHealthyLookAlikeRaisesNothing("barrier");
    }

    @Tag("full")
    @Test
    void outagesOfTheServiceAndTheBrokerRaiseNothing() throws Exception {
        String[] broker = {"--kafka-port", String.valueOf(Ports.free()), "--set", "topic.prefix=unused"};
        RunningService kafka = RunningService.start(bench.children, bench.directory.resolve("broker"), broker);
        String[] options = {"--bootstrap-servers", kafka.kafka, "--set", "stall.after=5s"};
        RunningService service = bench.ownService(options);
        bench.start(slow("reading", service), 4);
        stayQuiet(service, 1);

        service.child.kill();
        Thread.sleep(15_000);
        service = bench.ownService(options);
        stayQuiet(service, 15);

        kafka.child.kill();
        Thread.sleep(15_000);
        RunningService.start(bench.children, bench.directory.resolve("broker"), broker);
        stayQuiet(service, 20);
    }

    @Tag("full")
    @Test
    void cuttingOffAllOfAClustersDriversIsOneWarning() throws Exception {
        RunningService service = bench.service();
        List<String> pids = new ArrayList<>();
        for (int driver = 0; driver < 3; driver++) {
            pids.add(String.valueOf(bench.start(slow("reading", service).set("spark.embertap.stall.after", "10s"), 3)
                    .process()
                    .pid()));
        }
        await().atMost(RunningService.PATIENCE)
                .until(() -> service.apps(bench.name).stream()
                                .filter(app -> app.at("/now/runningTasks").asInt() > 0)
                                .count()
                        == 3);

        // To the service, a frozen driver is one whose route is cut.
        signal("STOP", pids);
        service.awaitFinding(bench.name, "telemetry_lost", "severity", "warning");
        signal("CONT", pids);

        service.awaitFinding(bench.name, "telemetry_lost", "state", "resolved");
        assertThat(service.findings(bench.name)).hasSize(1);
    }

    private void signal(String name, List<String> pids) throws Exception {
        bench.children
                .start("signal", new ProcessBuilder("bash", "-c", "kill -" + name + " " + String.join(" ", pids)))
                .finish(Bench.JOB_LIMIT);
    }

    private ExampleJob slow(String kind, RunningService service) {
        return bench.job("SlowTask", service.kafka)
                .arguments(kind)
                .set("spark.plugins", "io.embertap.EmbertapPlugin")
                .set("spark.executor.heartbeatInterval", "1s")
                .set("spark.embertap.stall.after", "5s");
    }

    /** Waits until the app has been heard for some seconds on end, and then expects no finding. */
    private void stayQuiet(RunningService service, int seconds) throws Exception {
        await().atMost(RunningService.PATIENCE)
                .during(Duration.ofSeconds(seconds))
                .until(() -> service.apps(bench.name).stream()
                        .anyMatch(app ->
                                System.currentTimeMillis() - app.path("heardAt").asLong() < 8000));
        assertThat(service.findings(bench.name)).isEmpty();
    }
}
