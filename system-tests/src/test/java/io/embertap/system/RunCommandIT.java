package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.Children;
import io.embertap.startup.Ports;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code embertap run} and {@code embertap check}, around Spark's own launchers. */
class RunCommandIT {
    private static final String OWN_LISTENER = "org.apache.spark.scheduler.StatsReportListener";

    @RegisterExtension
    final Bench bench = new Bench();

    @Test
    void aProgramThatNeverGotAContextIsRecordedUntilItsNextSuccess() throws Exception {
        RunningService service = bench.service();
        Children.Child broken = run(List.of(), 4, "spark-submit", script(), "no_context");

        assertThat(Bench.exitCode(broken)).isEqualTo(1);
        assertThat(broken.output()).contains("No module named 'absent_module'");
        JsonNode app = service.ended(bench.name);
        assertThat(app.at("/failure/cause").asText()).isEqualTo("never_started");
        assertThat(broken.log())
                .contains(service.url + "/apps/" + app.path("runId").asText());
        service.awaitFinding(bench.name, "run_failed", "state", "firing");
        Children.Child check = check(app.path("runId").asText());
        assertThat(Bench.exitCode(check)).isEqualTo(3);
        assertThat(check.output()).contains("It failed, with exit code 1.", "never_started");

        Children.Child mended = run(
                List.of("--gate"),
                4,
                "spark-submit",
                "--jars",
                bench.project.examplesJar().toString(),
                "--conf",
                "spark.extraListeners=" + OWN_LISTENER,
                script(),
                "nothing");

        assertThat(Bench.exitCode(mended)).as(mended.log()).isZero();
        assertThat(mended.log()).contains(OWN_LISTENER, "embertap-examples.jar", "embertap: It succeeded.");
        service.awaitFinding(bench.name, "run_failed", "resolution", "cleared");
    }

    @Tag("full")
    @Test
    void theGateHoldsBackAWrongResultOfAJobThatSucceeded() throws Exception {
        Children.Child job = run(
                List.of("--gate", "--checks"),
                4,
                "spark-submit",
                "--conf",
                "spark.local.dir=" + bench.directory,
                "--conf",
                "spark.embertap.mute=shuffle_corruption",
                "--class",
                "io.embertap.examples.DamagedShuffle",
                bench.project.examplesJar().toString(),
                bench.directory.toString());

        assertThat(Bench.exitCode(job)).isEqualTo(3);
        assertThat(job.log()).contains("the job exited with 0", "Wrong result (shuffle_corruption)");
    }

    @Tag("full")
    @Test
    void anOwnExitIsRecordedAndHeldToABudget() throws Exception {
        assertThat(Bench.exitCode(run(
                        List.of("--gate"),
                        3,
                        "spark-submit",
                        "--class",
                        "io.embertap.examples.Exiting",
                        bench.project.examplesJar().toString(),
                        "exit")))
                .isZero();
        String appId = bench.service().ended(bench.name).path("appId").asText();

        assertThat(Bench.exitCode(check(appId, "--max-duration", "1h", "--max-core-hours", "1")))
                .isZero();
        assertThat(Bench.exitCode(check(appId, "--max-duration", "1s"))).isEqualTo(3);
        assertThat(Bench.exitCode(check(appId, "--max-core-hours", "0.00001"))).isEqualTo(3);
        assertThat(Bench.exitCode(check("no-such-run", "--timeout", "1s"))).isEqualTo(1);
        assertThat(Bench.exitCode(check(appId, "--timeout", "soon"))).isEqualTo(2);
    }

    @Tag("full")
    @Test
    void aSignalReachesTheJob() throws Exception {
        Children.Child job = run(List.of(), 4, "spark-submit", script(), "wait");
        job.awaitOutput("waiting");
        List<ProcessHandle> python = job.process().descendants().toList();
        assertThat(job.log()).contains("watch this run at");

        job.process().destroy();

        assertThat(Bench.exitCode(job)).isEqualTo(143);
        python.forEach(ProcessHandle::destroy);
        assertThat(bench.service().ended(bench.name).path("outcome").asText()).isEqualTo("killed");
        assertThat(bench.service().findings(bench.name)).isEmpty();
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({"--plugin, exit, 5", "--plugin, nothing, 0", "--gate, nothing, 1"})
    void withKafkaAndTheServiceAwayTheJobRunsAllTheSame(String flag, String way, int code) throws Exception {
        String nowhere = "127.0.0.1:" + Ports.free();
        Children.Child job = bench.children.start(
                "run",
                bench.embertapRun(
                        List.of("--bootstrap-servers", nowhere, "--url", nowhere, "--timeout", "1s", flag),
                        4,
                        "spark-submit",
                        script(),
                        way));

        assertThat(Bench.exitCode(job)).isEqualTo(code);
        assertThat(job.log()).contains("its exit code is not recorded: Kafka does not answer");
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3 | SELECT 1 / 1                      | 0 |
            4 | SELECT 1 / 1                      | 0 |
            3 | SELECT 1; SELECT * FROM absent    | 1 | invalid_query
            4 | SELEKT 1                          | 1 | invalid_query
            4 | SELECT 1 / id FROM range(1)       | 1 | bad_value
            """)
    void sparkSqlHasItsOutcomeFromTheListener(int spark, String statements, int code, String cause) throws Exception {
        ProcessBuilder command = bench.embertapRun(
                List.of(),
                spark,
                "spark-sql",
                "-e",
                statements,
                "--jars",
                bench.project.listenerJar().toString(),
                "--conf",
                "spark.extraListeners=io.embertap.EmbertapListener",
                "--conf",
                "spark.embertap.kafka.bootstrap.servers=" + bench.service().kafka);
        // Without embertap run, which would supply the exit code.
        command.command().subList(0, command.command().indexOf("--") + 1).clear();

        assertThat(Bench.exitCode(bench.children.start("spark-sql", command))).isEqualTo(code);
        JsonNode app = bench.service().ended(bench.name);
        assertThat(app.path("outcome").asText()).isEqualTo(code == 0 ? "succeeded" : "failed");
        assertThat(app.at("/failure/cause").textValue()).isEqualTo(cause);
    }

    @Tag("full")
    @Test
    void sparkSqlCanBeRunAndGatedToo() throws Exception {
        Children.Child job = run(List.of("--gate"), 4, "spark-sql", "-e", "SELECT 6 * 7");

        assertThat(job.finish(Bench.JOB_LIMIT)).isEqualTo("42\n");
    }

    private String script() {
        return bench.script("failing.py").toString();
    }

    private List<String> flags(List<String> more) {
        return Stream.concat(
                        Stream.of("--bootstrap-servers", bench.service().kafka, "--url", bench.service().url),
                        more.stream())
                .toList();
    }

    private Children.Child run(List<String> flags, int spark, String launcher, String... arguments) throws Exception {
        return bench.children.start("run", bench.embertapRun(flags(flags), spark, launcher, arguments));
    }

    private Children.Child check(String... arguments) throws IOException {
        ProcessBuilder command = RunningService.command("check", "--url", bench.service().url);
        command.command().addAll(List.of(arguments));
        return bench.children.start("check", command);
    }
}
