package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.Children;
import io.embertap.harness.ExampleJob;
import io.embertap.harness.StandaloneCluster;
import io.embertap.startup.Ports;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How real programs end, with the listener alone, and the hangs in their drivers. */
class OutcomesIT {
    private static final String STALLED = "job_stalled";

    @RegisterExtension
    final Bench bench = new Bench();

    @ParameterizedTest
    @CsvSource("3, handler, failed, 7")
    void aJvmProgramEndsAsItWouldWithoutEmbertap(int spark, String way, String outcome, int code) throws Exception {
        Children.Child alone = bench.start(exiting(way).unset("spark.extraListeners"), spark);
        Children.Child watched = bench.start(exiting(way), spark);

        assertThat(List.of(Bench.exitCode(alone), Bench.exitCode(watched))).containsOnly(code);
        assertThat(watched.output()).isEqualTo(alone.output());
        assertThat(uncaught(watched)).isEqualTo(uncaught(alone));
        awaitOutcome(outcome);
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({
        "4, handler, failed, 7",
        "3, finally, failed, 1",
        "4, finally, failed, 1",
        "4, late, failed, 1",
        "3, stop, succeeded, 0",
        "4, return, succeeded, 0",
        "3, return, succeeded, 0",
        "4, exit, unknown, 0"
    })
    void soDoesEveryOtherKind(int spark, String way, String outcome, int code) throws Exception {
        aJvmProgramEndsAsItWouldWithoutEmbertap(spark, way, outcome, code);
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({
        "3, caught, succeeded, 0",
        "4, caught, succeeded, 0",
        "3, exit, failed, 5",
        "4, exit, failed, 5",
        "4, driver, failed, 1"
    })
    void aPythonProgramEndsAsItWouldWithoutEmbertap(int spark, String way, String outcome, int code) throws Exception {
        Children.Child alone = python(exiting(way).unset("spark.extraListeners"), spark);
        Children.Child watched = python(exiting(way), spark);

        assertThat(List.of(Bench.exitCode(alone), Bench.exitCode(watched))).containsOnly(code);
        assertThat(withoutJson(watched.output())).isEqualTo(withoutJson(alone.output()));
        JsonNode app = awaitOutcome(outcome);
        assertThat(app.path("exitCode").asInt(-1)).isEqualTo(code);
        if (!way.equals("driver")) {
            assertThat(app.at("/failure/cause").asText("unknown")).isEqualTo("unknown");
            assertThat(app.path("otherErrors")).hasSize(1);
        }
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(ints = {3, 4})
    void aStreamThatIsStoppedInMidBatchIsNoFailure(int spark) throws Exception {
        python(exiting("stream_stopped"), spark).finish(Bench.JOB_LIMIT);

        assertThat(awaitOutcome("succeeded").path("otherErrors")).isEmpty();
    }

    /** Its waits are time-outs, whose length does not depend on the machine's speed. */
    @Tag("full")
    @Test
    void withKafkaAwayTheExitIsHeldUpByThreeSecondsAtMost() throws Exception {
        long aloneMs = exitTimeMs(exiting("stop").unset("spark.extraListeners"));

        assertThat(exitTimeMs(bench.job("Exiting", "127.0.0.1:" + Ports.free()).arguments("stop")) - aloneMs)
                .isLessThanOrEqualTo(3000);
    }

    @Test
    void aJvmThatOutlivesItsProgramStallsAndAServerDoesNot() throws Exception {
        RunningService service = bench.service();
        bench.start(impatient("server").set("spark.app.name", bench.name + "-server"), 3)
                .awaitOutput("counted");
        Children.Child job = bench.start(impatient("forgotten_pool"), 4);

        JsonNode finding = service.awaitFinding(bench.name, STALLED, "state", "firing");
        assertThat(finding.at("/evidence/cause").asText()).isEqualTo("outlived_program");
        assertThat(finding.at("/evidence/threads/0/stack").toString()).contains("ThreadPoolExecutor.getTask");

        job.process().destroy();
        awaitOutcome("killed");
        service.awaitFinding(bench.name, STALLED, "state", "resolved");
        assertThat(service.findings(bench.name)).hasSize(1);
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(ints = {3, 4})
    void aBlockedCommitStallsWithTheDriversStackAndAnIdleSessionDoesNot(int spark) throws Exception {
        python(impatient("wait").set("spark.app.name", bench.name + "-idle"), spark)
                .awaitOutput("waiting");
        Children.Child job = python(impatient("commit"), spark);

        JsonNode finding = bench.service().awaitFinding(bench.name, STALLED, "state", "firing");
        assertThat(finding.at("/evidence/place").asText()).isEqualTo("commit");
        assertThat(finding.at("/evidence/threads/0/stack").toString()).contains("commitJob");

        job.finish(Bench.JOB_LIMIT);
        awaitOutcome("succeeded");
        bench.service().awaitFinding(bench.name, STALLED, "state", "resolved");
        assertThat(bench.service().findings(bench.name)).hasSize(1);
    }

    @Tag("full")
    @Test
    void aStandaloneMasterSaysHowADriverEndedThatExitedByItself() throws Exception {
        StandaloneCluster cluster = new StandaloneCluster(bench.spark(4), bench.children, bench.directory);
        cluster.startMaster();
        RunningService service =
                bench.ownService("--set", "clusters." + bench.name + ".standalone.url=" + cluster.webUrl());
        cluster.startWorker(3);
        cluster.submit(bench.job("Exiting", service.kafka).arguments("exit"));

        awaitOutcome(service, "succeeded");
    }

    @Tag("full")
    @Test
    void kubernetesSaysThatADriverWasKilledForItsMemory() throws Exception {
        try (ControlPlane plane = new ControlPlane(bench)) {
            RunningService service = bench.ownService(
                    "--set", "clusters." + bench.name + ".kubernetes.kubeconfig=" + plane.kubeconfig("admin"));
            StandInKubelet kubelet = new StandInKubelet(bench, plane);
            plane.create(
                    "apiVersion: v1\nkind: Node\nmetadata: {name: node-a}\nstatus: {capacity: {cpu: '1', memory: 8Gi, pods: '9'}}");
            kubelet.submit(
                    bench.name,
                    bench.job("WordCount", service.kafka)
                            .set("spark.scheduler.maxRegisteredResourcesWaitingTime", "1s"));
            plane.run("kubectl label pod " + bench.name + " spark-role=driver");
            await().atMost(RunningService.PATIENCE).pollInSameThread().until(() -> {
                kubelet.sync();
                return service.apps(bench.name).stream().anyMatch(app -> app.has("now"));
            });

            kubelet.killForMemory(bench.name);

            assertThat(awaitOutcome(service, "failed").at("/failure/cause").asText())
                    .isEqualTo("container_memory");
        }
    }

    private long exitTimeMs(ExampleJob job) throws Exception {
        Children.Child child = bench.start(job, 4);
        child.awaitOutput("counted");
        long start = System.nanoTime();
        assertThat(Bench.exitCode(child)).isZero();
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    }

    private ExampleJob exiting(String way) {
        return bench.job("Exiting").arguments(way);
    }

    private ExampleJob impatient(String way) {
        return exiting(way).set("spark.embertap.stall.after", "4s");
    }

    private Children.Child python(ExampleJob job, int spark) throws Exception {
        return bench.startPython(job, spark, bench.script("failing.py"));
    }

    private JsonNode awaitOutcome(String outcome) throws Exception {
        return awaitOutcome(bench.service(), outcome);
    }

    private JsonNode awaitOutcome(RunningService service, String outcome) throws Exception {
        await().atMost(RunningService.PATIENCE)
                .untilAsserted(() -> assertThat(service.apps(bench.name))
                        .extracting(app -> app.path("outcome").asText())
                        .containsExactly(outcome));
        return service.json(
                "/api/v1/apps/" + service.apps(bench.name).get(0).path("runId").asText());
    }

    private static List<String> uncaught(Children.Child child) throws IOException {
        return child.log()
                .lines()
                .filter(line -> line.startsWith("Exception in thread") || line.startsWith("\tat "))
                .toList();
    }

    /** PySpark 4 also logs errors, with the time. */
    private static List<String> withoutJson(String output) {
        return output.lines().filter(line -> !line.startsWith("{")).toList();
    }
}
