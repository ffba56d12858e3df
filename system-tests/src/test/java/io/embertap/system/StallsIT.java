package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.Children;
import io.embertap.harness.ExampleJob;
import io.embertap.harness.StandaloneCluster;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Stalls on a real standalone master and worker. */
class StallsIT {
    private static final String DEADLOCK = "scheduling_deadlock";
    private static final String STARVATION = "executor_starvation";

    @RegisterExtension
    final Bench bench = new Bench();

    @Tag("full")
    @Test
    void twoDriversDeadlockUntilOneIsStopped() throws Exception {
        RunningService service = bench.service();
        StandaloneCluster cluster = master();
        cluster.submit(wordCount("survivor", "20s"));
        String victim = cluster.submit(wordCount("victim", "20s"));
        cluster.startWorker(3);

        JsonNode finding = service.awaitFinding(bench.name, DEADLOCK, "state", "firing");
        assertThat(finding.path("confidence").asText()).isEqualTo("suspected");
        assertThat(finding.path("runIds")).hasSize(2);
        assertThat(finding.path("evidence").findValues("executorNeeds"))
                .hasSize(2)
                .allMatch(needs -> needs.path("cores").asInt() == 2);
        assertThat(service.text("/metrics"))
                .containsPattern(
                        "embertap_finding_firing\\{.*id=\"" + finding.path("id").asText());

        cluster.kill(victim);
        service.awaitFinding(bench.name, DEADLOCK, "state", "resolved");
        assertThat(service.ended(bench.name + "survivor")
                        .path("jobCounts")
                        .path("succeeded")
                        .asInt())
                .isEqualTo(1);
        assertThat(service.findings(bench.name)).hasSize(1);
        assertThat(service.text("/metrics")).doesNotContain(finding.path("id").asText());
    }

    @Test
    void anAppStarvesThenPagesUntilAWorkerJoins() throws Exception {
        RunningService service = bench.service();
        StandaloneCluster cluster = master();
        Children.Child job = bench.start(wordCount("", "2s").set("spark.master", cluster.url()), 4);

        service.awaitFinding(bench.name, STARVATION, "severity", "critical");
        cluster.startWorker(2);

        assertThat(job.finish(Bench.JOB_LIMIT)).contains("the=2");
        service.awaitFinding(bench.name, STARVATION, "state", "resolved");
        assertThat(service.findings(bench.name)).hasSize(1);
    }

    @Tag("full")
    @Test
    void twoDriversThatTakeTurnsRaiseNothing() throws Exception {
        StandaloneCluster cluster = master();
        cluster.submit(wordCount("first", "45s"));
        cluster.submit(wordCount("second", "45s"));
        cluster.startWorker(4);

        bench.service().ended(bench.name + "first");
        bench.service().ended(bench.name + "second");
        assertThat(bench.service().findings(bench.name)).isEmpty();
    }

    @Tag("full")
    @Test
    void anIdleAppThatWantsNoExecutorRaisesNothing() throws Exception {
        StandaloneCluster cluster = master();
        cluster.startWorker(2);
        bench.start(
                bench.job("ManyTasks")
                        .arguments("2", "never")
                        .set("spark.master", cluster.url())
                        .set("spark.embertap.stall.after", "20s")
                        .set("spark.dynamicAllocation.enabled", "true")
                        .set("spark.dynamicAllocation.executorIdleTimeout", "1s"),
                4);

        RunningService service = bench.service();
        await().atMost(RunningService.PATIENCE)
                .during(Duration.ofSeconds(30))
                .until(() -> service.apps(bench.name).stream()
                        .anyMatch(app -> app.at("/jobCounts/succeeded").asInt() == 1
                                && app.at("/now/executors").asInt(-1) == 0));
        assertThat(service.findings(bench.name)).isEmpty();
    }

    private StandaloneCluster master() throws IOException, InterruptedException {
        StandaloneCluster cluster = new StandaloneCluster(bench.spark(4), bench.children, bench.directory);
        cluster.startMaster();
        return cluster;
    }

    private ExampleJob wordCount(String suffix, String stallAfter) {
        return bench.job("WordCount")
                .set("spark.app.name", bench.name + suffix)
                .set("spark.embertap.stall.after", stallAfter);
    }
}
