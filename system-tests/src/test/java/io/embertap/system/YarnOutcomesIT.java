package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.ExampleJob;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How programs end on real YARN, without {@code embertap run}. */
@Tag("full")
class YarnOutcomesIT {
    @RegisterExtension
    final Bench bench = new Bench();

    private YarnCluster yarn;

    @BeforeEach
    void start() throws Exception {
        yarn = new YarnCluster(bench);
        // Otherwise the NodeManager leaves the limit to cgroups, which it has not been given.
        yarn.set("yarn-site", "yarn.nodemanager.resource.memory.enforced", "false");
        yarn.startResourceManager();
        yarn.startNodeManager(4096);
    }

    @ParameterizedTest
    @CsvSource({"3, finally, user_code, IllegalStateException", "4, exit, unknown, Shutdown hook called"})
    void aJvmProgramFailsAsYarnSays(int spark, String way, String cause, String diagnostics) throws Exception {
        yarn.submit(job(way), spark).finish(Bench.JOB_LIMIT);

        JsonNode app = bench.service().ended(bench.name);
        assertThat(app.path("outcome").asText()).isEqualTo("failed");
        assertThat(app.at("/failure/cause").asText()).isEqualTo(cause);
        JsonNode yarns = ended(app);
        assertThat(yarns.path("finalStatus").asText()).isEqualTo("FAILED");
        assertThat(yarns.path("diagnostics").asText()).contains(diagnostics);
    }

    @ParameterizedTest
    @CsvSource({"3, driver, 1, user_code", "4, table, 1, invalid_query"})
    void aPythonProgramHasItsCodeAndItsLine(int spark, String way, int code, String cause) throws Exception {
        python(job(way), spark);

        JsonNode app = bench.service().ended(bench.name);
        assertThat(app.path("outcome").asText()).isEqualTo("failed");
        assertThat(app.path("exitCode").asInt()).isEqualTo(code);
        assertThat(app.at("/failure/cause").asText()).isEqualTo(cause);
        assertThat(bench.read("system-tests/src/test/resources/failing.py").lines())
                .element(app.at("/failure/location/line").asInt() - 1)
                .asString()
                .endsWith("# " + way);
        assertThat(app.toString()).doesNotContain("Mary");
        assertThat(ended(app).path("diagnostics").asText()).contains("exited with status " + code);
        assertThat(yarn.mastersOutput()).contains("Traceback (most recent call last)");
    }

    @ParameterizedTest
    @CsvSource({"3, false", "4, true"})
    void aKilledAppIsNoFailure(int spark, boolean python) throws Exception {
        if (python) {
            python(job("wait"), spark);
        } else {
            yarn.submit(job("wait"), spark).finish(Bench.JOB_LIMIT);
        }
        await().atMost(Bench.JOB_LIMIT)
                .ignoreExceptions()
                .until(() -> yarn.mastersOutput().contains(python ? "waiting" : "counted"));

        yarn.run("yarn application -kill "
                + yarn.get("/apps").at("/apps/app/0/id").asText());

        assertThat(bench.service().ended(bench.name).path("outcome").asText()).isEqualTo("killed");
        assertThat(bench.service().findings(bench.name)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"3, client", "4, cluster"})
    void containersKilledForMemoryAreNamedAndTheAdviceCuresThem(int spark, String mode) throws Exception {
        ExampleJob job =
                job("container_memory").set("spark.submit.deployMode", mode).set("spark.executor.memory", "512m");
        yarn.submit(job, spark, bench.script("failing.py"));

        await().atMost(Bench.JOB_LIMIT)
                .until(() -> bench.service().apps(bench.name).stream().anyMatch(run -> run.has("outcome")));
        JsonNode app = bench.service().ended(bench.name);
        assertThat(app.path("outcome").asText()).isEqualTo("failed");
        assertThat(app.at("/failure/cause").asText()).as(app.toPrettyString()).isEqualTo("container_memory");
        JsonNode advice = app.at("/recommendations/0");
        assertThat(advice.path("rule").asText()).as(app.toPrettyString()).isEqualTo("container_killed");
        assertThat(advice.path("property").asText()).isEqualTo("spark.executor.memoryOverhead");
        ended(app);

        job.set("spark.app.name", bench.name + "-cured")
                .set("spark.executor.memoryOverhead", advice.path("recommended").asText());
        python(job, spark);
        assertThat(bench.service().ended(bench.name + "-cured").path("outcome").asText())
                .isEqualTo("succeeded");
    }

    @Test
    void aWatchTellsADriverThatWasKilledForMemoryFromOneThatWasStopped() throws Exception {
        RunningService service = bench.ownService("--set", "clusters." + bench.name + ".yarn.url=" + yarn.webUrl());

        python(job("driver_container").set("spark.embertap.kafka.bootstrap.servers", service.kafka), 3);

        JsonNode finding = service.awaitFinding(bench.name, "run_failed", "state", "firing");
        assertThat(finding.at("/evidence/cause").asText()).isEqualTo("container_memory");
        assertThat(finding.path("remedy").asText()).contains("spark.driver.memoryOverhead");
    }

    private ExampleJob job(String way) {
        return bench.job("Exiting").set("spark.yarn.maxAppAttempts", "1").arguments(way);
    }

    private void python(ExampleJob job, int spark) throws Exception {
        yarn.submit(job, spark, bench.script("failing.py")).finish(Bench.JOB_LIMIT);
    }

    /** YARN's own account of a run's app. */
    private JsonNode ended(JsonNode run) {
        return await().atMost(RunningService.PATIENCE)
                .until(
                        () -> yarn.get("/apps/" + run.path("appId").asText()).path("app"),
                        app -> app.path("finishedTime").asLong() > 0);
    }
}
