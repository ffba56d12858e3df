package io.embertap.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.api.Json;
import io.embertap.harness.Children;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every part of the listener on real YARN, set up from a shell in each of the three ways that the manual gives. */
@Tag("full")
class YarnJobsIT {
    @RegisterExtension
    final Bench bench = new Bench();

    private YarnCluster yarn;
    private String flags;

    @BeforeEach
    void startResourceManager() throws Exception {
        yarn = new YarnCluster(bench);
        yarn.startResourceManager();
        flags = "--bootstrap-servers " + bench.service().kafka + " --cluster-name " + bench.name;
    }

    @ParameterizedTest
    @CsvSource({"3, client", "4, cluster"})
    void whatConfPrintsGivesTheFiguresOfSparkAndOfItsLog(int spark, String mode) throws Exception {
        yarn.startNodeManager(4096);
        Path logs = Files.createDirectory(bench.directory.resolve("logs"));
        String job = job(
                mode,
                "Workout",
                "spark.executor.cores=2",
                "spark.embertap.text=plain",
                "spark.eventLog.enabled=true",
                "spark.eventLog.dir=" + logs);

        String output = yarn.shell(
                        spark,
                        "eval spark-submit \"$(embertap conf %s --flame-graphs --checks)\" %s %s"
                                .formatted(flags, job, yarn.nodeFiles()))
                .finish(Bench.JOB_LIMIT);

        JsonNode app = bench.service().ended(bench.name);
        StageFiguresIT.assertEqualFigures(json(mode.equals("client") ? output : yarn.mastersOutput()), app);
        JsonNode logged = json(yarn.shell(spark, "embertap profile --format json " + logs)
                        .finish(Bench.JOB_LIMIT))
                .at("/apps/0");
        for (String part : List.of("appId", "attempt", "totals", "stages", "jobs")) {
            assertThat(logged.path(part).toPrettyString())
                    .as(part)
                    .isEqualTo(app.path(part).toPrettyString());
        }
        assertThat(app.path("outcome").asText()).isEqualTo("succeeded");
        assertThat(app.path("complete").asBoolean()).isTrue();
        assertThat(app.path("findings")).isEmpty();
        assertThat(app.at("/shuffleChecks/verified").asInt()).isPositive();
        assertThat(executorsWith("flame_graphs", app)).isEqualTo(1);
        assertThat(bench.service().text("/api/v1/apps/" + app.path("runId").asText() + "/flames/0"))
                .contains("parquet");
    }

    @ParameterizedTest
    @CsvSource({"3, cluster", "4, client"})
    void theGateHoldsBackWhatTheShuffleServiceServedDamaged(int spark, String mode) throws Exception {
        int port = yarn.addShuffleService();
        yarn.startNodeManager(4096);
        Path classes = Files.createDirectory(bench.directory.resolve("classes"));
        String job = job(
                mode,
                "DamagedResult",
                "spark.dynamicAllocation.enabled=true",
                "spark.dynamicAllocation.maxExecutors=1",
                "spark.dynamicAllocation.executorIdleTimeout=8s",
                "spark.shuffle.service.enabled=true",
                "spark.shuffle.service.port=" + port,
                "spark.shuffle.readHostLocalDisk=false",
                "spark.executor.extraJavaOptions=-Xlog:class+load:file=" + classes + "/%p");

        Children.Child run = run(spark, "--gate --checks --plugin", job + " " + yarn.nodeFiles());

        assertThat(Bench.exitCode(run)).as(run.log()).isEqualTo(3);
        assertThat(run.log())
                .contains(
                        "watch this run at",
                        "the job exited with 0",
                        "Wrong result (shuffle_corruption)",
                        "Wrong result (result_divergence)");
        JsonNode app = bench.service().ended(bench.name);
        assertThat(app.path("findings")).hasSize(2);
        assertThat(app.at("/totals/numFailedTasks").asInt(-1)).isZero();
        assertThat(executorsWith("plugin", app)).isGreaterThan(1);
        JsonNode read = bench.service()
                .awaitFinding(bench.name, "shuffle_corruption", "severity", "critical")
                .at("/evidence/reads/0");
        assertThat(read.at("/readers/0/executorId"))
                .as("the writer had gone")
                .isNotEqualTo(read.at("/writers/0/executorId"));
        // This node has the jar's own path too, but a real one need not.
        try (Stream<Path> executors = Files.list(classes)) {
            assertThat(Files.readString(executors.findFirst().orElseThrow()))
                    .contains("io.embertap.EmbertapShuffleManager")
                    .doesNotContain(bench.project.listenerJar().toString());
        }
    }

    @Test
    void eachAttemptIsARunAndTheGateGoesByTheLast() throws Exception {
        yarn.startNodeManager(4096);

        Children.Child run = run(4, "--gate", job("cluster", "Exiting") + " first_attempt");

        assertThat(Bench.exitCode(run)).as(run.log()).isZero();
        assertThat(run.log()).contains("embertap: It succeeded.");
        List<JsonNode> runs = bench.service().apps(bench.name);
        assertThat(runs)
                .extracting(app -> app.path("attempt").asText() + " "
                        + app.path("outcome").asText() + " " + app.path("cause").asText())
                .containsExactlyInAnyOrder("1 failed user_code", "2 succeeded ");
        assertThat(runs.get(0).path("appId")).isEqualTo(runs.get(1).path("appId"));
        JsonNode finding = bench.service().awaitFinding(bench.name, "run_failed", "resolution", "cleared");
        assertThat(finding.at("/evidence/code").asText()).contains("Exiting.java");
        assertThat(bench.service().findings(bench.name)).hasSize(1);
        assertThat(bench.service().everyTopic()).doesNotContain("Mary's first try");
    }

    /** The gateway's Spark is a copy, so the jars that the node has do not include Embertap's. */
    @Test
    void theInstallScriptReachesContainersThatTakeTheirJarsFromAList() throws Exception {
        yarn.startNodeManager(4096);

        yarn.shell(3, """
                        set -e
                        mkdir gateway
                        cp -rs "$SPARK_HOME/jars" "$SPARK_HOME/bin" gateway
                        export SPARK_HOME=$PWD/gateway
                        embertap conf %s --install-script --plugin --checks >install.sh
                        bash install.sh
                        spark-submit %s %s
                        """.formatted(flags, job("cluster", "DamagedShuffle"), yarn.nodeFiles()))
                .finish(Bench.JOB_LIMIT);

        JsonNode app = bench.service().ended(bench.name);
        assertThat(app.path("outcome").asText()).isEqualTo("succeeded");
        assertThat(executorsWith("plugin", app)).isEqualTo(1);
        assertThat(app.at("/shuffleChecks/mismatched").asInt()).isEqualTo(1);
    }

    private Children.Child run(int spark, String moreFlags, String job) throws Exception {
        return yarn.shell(
                spark,
                "embertap run %s --url %s %s -- spark-submit %s".formatted(flags, bench.service().url, moreFlags, job));
    }

    private String job(String mode, String className, String... settings) {
        StringBuilder words = new StringBuilder("--master yarn --deploy-mode " + mode + " --name " + bench.name);
        for (String setting : settings) {
            words.append(" --conf ").append(setting);
        }
        return words + " --class io.embertap.examples." + className + " " + bench.project.examplesJar();
    }

    private static int executorsWith(String part, JsonNode app) {
        return app.at("/setup/parts")
                .valueStream()
                .filter(each -> each.path("name").asText().equals(part))
                .mapToInt(each -> each.path("executors").asInt())
                .sum();
    }

    private static JsonNode json(String text) throws Exception {
        return Json.parse(text.getBytes(UTF_8));
    }
}
