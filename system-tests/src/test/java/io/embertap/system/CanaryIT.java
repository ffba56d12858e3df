package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.Children;
import io.embertap.harness.ExampleJob;
import io.embertap.harness.SparkRuntime;
import io.embertap.startup.Ports;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The canary, from the shaded jar, on healthy clusters and on faulty ones. */
@Tag("full")
class CanaryIT {
    private static final String RESULT_CHECK = "The result check: safe and working. It caught a zeroed value.\n";
    private static final String SHUFFLE_CHECK = "The shuffle check: safe and working";
    private static final String SEAL = "The seal: safe and working";
    private static final String FORCE = "spark.embertap.checks.force";

    @RegisterExtension
    final Bench bench = new Bench();

    @Test
    void itPassesOnSpark4WithNothingSetAndLeavesNothingBehind() throws Exception {
        ExampleJob job = new ExampleJob(bench.project, "", bench.name, "")
                .unset("spark.extraListeners")
                .unset("spark.embertap.kafka.bootstrap.servers")
                .set("spark.master", "local-cluster[2,1,1024]");
        Path workspace = Files.createDirectory(bench.directory.resolve("workspace"));

        Children.Child canary = bench.children.start("spark", submission(job, bench.spark(4), workspace));

        assertThat(report(canary, 0))
                .contains("on 2 executors of 1 host", RESULT_CHECK, SHUFFLE_CHECK, SEAL, "PASSED")
                .containsPattern("It sealed [1-9]")
                .contains("--conf spark.shuffle.manager=io.embertap.EmbertapShuffleManager")
                .doesNotContain(FORCE);
        assertThat(canary.log()).doesNotContain("reports nothing without its listener");
        assertThat(workspace).isEmptyDirectory();
    }

    @Test
    void onAVendorsSpark3ItForcesTheChecksAndNoPlantedFaultReachesTheService() throws Exception {
        ExampleJob job = bench.job("").set("spark.dataproc.engine", "default");

        assertThat(report(start(job, bench.spark(3)), 0))
                .contains(RESULT_CHECK, SHUFFLE_CHECK, SEAL, "--conf " + FORCE + "=true", "PASSED");

        JsonNode app = assertQuiet();
        assertThat(app.at("/shuffleChecks/verified").asInt(-1))
                .as("a check that is on trial sends the service nothing")
                .isZero();
    }

    @Test
    void itPassesUnderCometWithKafkaAwayAndAdvisesTheSeal() throws Exception {
        ExampleJob job = bench.job("", Ports.LOOPBACK + ":" + Ports.free()).underComet();
        SparkRuntime comet = new SparkRuntime(bench.project.root().resolve("examples/spark-comet/target"), "2.13");

        assertThat(report(start(job, comet), 0))
                .contains("CometExchange", RESULT_CHECK, "The shuffle check: not tried. Another plugin", SEAL)
                .contains("--conf spark.embertap.seal.enabled=true", "PASSED");
    }

    @ParameterizedTest
    @CsvSource({"3, cluster", "4, client"})
    void whatTheCommandPrintsPassesOnYarn(int spark, String mode) throws Exception {
        YarnCluster yarn = yarn();

        Children.Child canary = submit(yarn, spark, mode, "");

        String printed = report(canary, 0);
        assertThat(mode.equals("client") ? printed : yarn.mastersOutput())
                .contains(RESULT_CHECK, SHUFFLE_CHECK, SEAL, "PASSED");
        assertThat(assertQuiet().at("/shuffleChecks/verified").asInt()).isPositive();
    }

    @Test
    void inYarnsClusterModeTheVerdictReachesTheSubmitterAfterOneAttempt() throws Exception {
        YarnCluster yarn = yarn();
        String flags = faultyTransport("zero", 1).entrySet().stream()
                .map(setting -> "--conf " + setting)
                .collect(Collectors.joining(" "));

        Children.Child canary = submit(yarn, 4, "cluster", flags);

        report(canary, 1);
        assertThat(canary.log()).contains("FAILED: this cluster gave wrong answers");
        assertThat(bench.service().ended(bench.name).path("attempt").asText()).isEqualTo("1");
    }

    @ParameterizedTest
    @CsvSource({"3, zero, 1", "4, drop, 23", "4, repeat, 23"})
    void aFaultyTransportFailsItAndPagesWithNoCheckOn(int spark, String fault, int every) throws Exception {
        ExampleJob job = bench.job("").arguments("--shuffle-only");
        faultyTransport(fault, every).forEach(job::set);

        String report = report(start(job, bench.spark(spark)), 3);

        assertThat(report).contains("WRONG ANSWERS", "FAILED: this cluster gave wrong answers");
        if (every == 1) {
            assertThat(report).containsPattern("the average of 1 and 10.\\s+expected 5.5\\s+got +10?\n");
        }
        bench.service().awaitFinding(bench.name, "shuffle_corruption", "severity", "critical");
    }

    @Test
    void inARunningSparkItTriesWhatIsThereAndLeavesTheRestOfTheAppChecked() throws Exception {
        ExampleJob job = bench.job("HostedCanary").checkingResults().arguments("--seconds", "0");

        assertThat(report(bench.start(job, 4), 0))
                .contains(RESULT_CHECK, "The shuffle check: not tried. Set", SEAL, "PASSED", "groups afterwards: 7");

        assertQuiet();
        assertThat(bench.service()
                        .compared(bench.name, 1)
                        .at("/unchecked/first_run")
                        .asInt())
                .isEqualTo(1);
    }

    @Test
    void withNoExecutorItGivesUpAndDoesNotPass() throws Exception {
        // No worker has an executor of this size.
        ExampleJob job = bench.job("")
                .set("spark.master", "local-cluster[1,1,1024]")
                .set("spark.executor.cores", "2")
                .arguments("--timeout", "5");

        assertThat(report(start(job, bench.spark(4)), 1)).contains("UNKNOWN", "ran out of time");
    }

    private Map<String, String> faultyTransport(String fault, int every) {
        return Map.of(
                "spark.jars",
                bench.project.examplesJar().toString(),
                "spark.executor.extraClassPath",
                bench.project.examplesJar().toString(),
                "spark.plugins",
                "io.embertap.examples.FaultSchedule",
                "spark.io.compression.codec",
                "io.embertap.examples.FaultyTransport",
                "spark.broadcast.compress",
                "false",
                "spark.example.fault",
                fault,
                "spark.example.every",
                String.valueOf(every));
    }

    private YarnCluster yarn() throws Exception {
        YarnCluster yarn = new YarnCluster(bench);
        yarn.startResourceManager();
        yarn.startNodeManager(4096);
        return yarn;
    }

    /** The nodes of a real cluster do not have the jar's own path, so executors must do without it. */
    private Children.Child submit(YarnCluster yarn, int spark, String mode, String moreFlags) throws Exception {
        return yarn.shell(
                spark, """
                submission=$(embertap canary --bootstrap-servers %s --cluster-name %s --conf spark.app.name=%2$s \
                  --conf spark.master=yarn --conf spark.submit.deployMode=%s --conf spark.executor.cores=2 %s)
                eval "${submission/:'%s':/:} --seconds 0"
                """.formatted(bench.service().kafka, bench.name, mode, moreFlags, bench.project.listenerJar()));
    }

    private Children.Child start(ExampleJob job, SparkRuntime spark) throws Exception {
        return bench.children.start("spark", submission(job, spark, bench.directory));
    }

    /** Submits the listener's jar in place of the examples', for one round. */
    private ProcessBuilder submission(ExampleJob job, SparkRuntime spark, Path workspace) {
        ProcessBuilder submit = job.arguments("--seconds", "0").submit(spark, bench.directory);
        List<String> words = submit.command();
        words.set(words.indexOf("--class") + 1, "io.embertap.EmbertapCanary");
        words.set(
                words.indexOf(bench.project.examplesJar().toString()),
                bench.project.listenerJar().toString());
        return submit.directory(workspace.toFile());
    }

    private static String report(Children.Child canary, int exitCode) throws Exception {
        assertThat(Bench.exitCode(canary)).as(canary.output()).isEqualTo(exitCode);
        return canary.output();
    }

    /** Asserts that the service saw a healthy run, and none of the planted faults. */
    private JsonNode assertQuiet() throws Exception {
        JsonNode app = bench.service().ended(bench.name);
        assertThat(app.path("outcome").asText()).isEqualTo("succeeded");
        assertThat(app.path("complete").asBoolean()).isTrue();
        assertThat(app.at("/totals/numFailedTasks").asInt(-1)).isZero();
        assertThat(app.at("/shuffleChecks/mismatched").asInt(-1)).isZero();
        assertThat(app.at("/resultChecks/mismatched").asInt(-1)).isZero();
        assertThat(app.path("findings").findValuesAsText("severity")).doesNotContain("warning", "critical");
        return app;
    }
}
