package io.embertap.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.api.Json;
import io.embertap.harness.Children;
import io.embertap.harness.ExampleJob;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real jobs die of each cause, under the default masking. */
class FailureCausesIT {
    private static final String CLUSTER =
            "spark.master=local-cluster[1,1,1024] spark.executor.memory=512m spark.task.maxFailures=1";
    private static final String ONE_ATTEMPT = "spark.stage.maxConsecutiveAttempts=1";

    /** A way of the job, its cause where that has another name, and the settings that it needs. */
    private static final String JVM_WAYS = """
            executor_heap     |                  | %1$s
            executor_heap     |                  |
            driver_heap       |                  |
            off_heap          |                  |
            execution_memory  |                  | spark.memory.fraction=0.02
            execution_memory  | off_heap         | spark.memory.offHeap.enabled=true spark.memory.offHeap.size=16m
            record_too_large  |                  | %1$s
            kryo_buffer       |                  | spark.serializer=org.apache.spark.serializer.KryoSerializer spark.kryoserializer.buffer.max=1m
            result_too_large  |                  | spark.driver.maxResultSize=1m
            task_too_large    |                  | %1$s spark.rpc.message.maxSize=1
            disk_full         |                  |
            native_crash      |                  | %1$s
            process_killed    |                  | %1$s
            heartbeats_lost   |                  | %1$s spark.network.timeout=10s spark.network.timeoutInterval=1s spark.executor.heartbeatInterval=1s
            shuffle_fetch     |                  | %2$s
            shuffle_block_corrupt |              | %2$s
            broadcast_timeout |                  |
            missing_class     |                  |
            not_serializable  |                  |
            user_code         |                  |
            stack_overflow    |                  | spark.executor.killOnFatalError.depth=0
            invalid_query     |                  |
            bad_value         |                  |
            missing_input     |                  |
            input_replaced    | missing_input    |
            corrupt_file      |                  |
            schema_mismatch   |                  |
            output_exists     |                  |
            access_denied     |                  |
            cancelled         |                  |
            """.formatted(CLUSTER, ONE_ATTEMPT);

    /** A way of the script, its cause, and the comment on the line that is to be named. */
    private static final String PYTHON_WAYS = """
            driver             | user_code     |
            table              | invalid_query |
            wrapped            | missing_input |
            fallback           | user_code     | udf
            python_environment |               |
            python_memory      |               |
            python_crash       |               |
            not_serializable   |               |
            process_limit      |               |
            stream_state       |               |
            """;

    @RegisterExtension
    final Bench bench = new Bench();

    static Stream<Arguments> jvmWays() {
        return onBothSparks(JVM_WAYS);
    }

    static Stream<Arguments> pythonWays() {
        return onBothSparks(PYTHON_WAYS);
    }

    @Tag("full")
    @ParameterizedTest(name = "{1} on Spark {0}: {2}")
    @MethodSource("jvmWays")
    void aJvmJobIsNamedByItsCause(int spark, String way, String cause, String settings) throws Exception {
        failed(job(settings, way), spark);

        // The reason can come a moment after the end.
        await().untilAsserted(() -> assertThat(
                        bench.service().ended(bench.name).path("cause").asText())
                .isEqualTo(cause));
    }

    @Tag("full")
    @ParameterizedTest(name = "{1} on Spark {0}")
    @MethodSource("pythonWays")
    void aPythonJobIsNamedByItsCauseAndLine(int spark, String way, String cause, String marker) throws Exception {
        JsonNode failure = failed(
                        bench.startPython(bench.job("none").arguments(way), spark, bench.script("failing.py")))
                .path("failure");

        assertThat(failure.path("cause").asText()).as(failure.toString()).isEqualTo(cause);
        assertThat(failure.at("/location/line").asInt())
                .as(failure.toString())
                .isEqualTo(lineOf(marker.isEmpty() ? way : marker));
    }

    @ParameterizedTest
    @ValueSource(ints = 4)
    void aFatalPythonErrorIsToldFromAHarmlessOneBeforeIt(int spark) throws Exception {
        ExampleJob job = logged(bench.job("none").arguments("udf").set("spark.master", "local[2,2]"));
        JsonNode live = failed(bench.startPython(job, spark, bench.script("failing.py")));

        for (JsonNode app : List.of(live, fromLog())) {
            assertThat(app.path("outcome").asText()).isEqualTo("failed");
            assertThat(app.at("/failure/cause").asText()).isEqualTo("user_code");
            assertThat(app.at("/failure/summary").asText()).contains("KeyError");
            assertThat(app.at("/failure/location/function").asText()).isEqualTo("price");
            assertThat(app.at("/failure/location/line").asInt()).isEqualTo(lineOf("udf"));
            assertThat(app.at("/failure/stageId").asInt()).isEqualTo(1);
            assertThat(app.at("/failure/sqlId").isNumber()).isTrue();
            assertThat(app.at("/failure/retry").asText()).isEqualTo("no");
            assertThat(app.path("retriedErrors")).singleElement().asString().contains("TimeoutError", "flaky");
            assertThat(app.path("otherErrors")).isEmpty();
            assertThat(app.path("failures")).hasSize(2);
        }
        assertThat(live.path("exitCode").asInt()).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(ints = 3)
    void fetchFailuresLeadToTheExecutorThatRanOutOfHeap(int spark) throws Exception {
        JsonNode live =
                failed(logged(job(CLUSTER + " spark.task.maxFailures=4 " + ONE_ATTEMPT, "heap_behind_fetch")), spark);

        assertThat(live.at("/jobs/0/error").asText()).contains("FetchFailed");
        for (JsonNode app : List.of(live, fromLog())) {
            assertThat(app.at("/failure/cause").asText())
                    .as(app.path("failure").toString())
                    .isEqualTo("executor_heap");
            assertThat(app.at("/failure/executorId").asText()).isEqualTo("0");
            assertThat(app.at("/failure/symptoms").findValuesAsText("cause")).contains("shuffle_fetch");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = 4)
    void errorsThatTheProgramGotPastAreNotItsCause(int spark) throws Exception {
        JsonNode app = failed(
                job(
                        "spark.master=local[2,2]",
                        "flaky",
                        "disk_full",
                        "missing_class",
                        "user_code",
                        "bad_value",
                        "invalid_query"),
                spark);

        assertThat(app.at("/failure/cause").asText()).isEqualTo("invalid_query");
        assertThat(app.at("/failure/location/file").asText()).isEqualTo("FailingQueries.java");
        assertThat(app.path("otherErrors")
                        .valueStream()
                        .map(error -> error.path("cause").asText()))
                .containsExactly("bad_value", "user_code", "missing_class", "disk_full");
        assertThat(app.path("retriedErrors")).singleElement().asString().contains("failOnce");
    }

    @Tag("full")
    @Test
    void aFatalPythonErrorOnTheOtherSpark() throws Exception {
        aFatalPythonErrorIsToldFromAHarmlessOneBeforeIt(3);
    }

    @Tag("full")
    @Test
    void fetchFailuresOnTheOtherSpark() throws Exception {
        fetchFailuresLeadToTheExecutorThatRanOutOfHeap(4);
    }

    @Tag("full")
    @Test
    void passedErrorsOnTheOtherSpark() throws Exception {
        errorsThatTheProgramGotPastAreNotItsCause(3);
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(ints = {3, 4})
    void aStreamThatTakesItsDriverDownRaisesItsFinding(int spark) throws Exception {
        JsonNode failure = failed(
                        bench.startPython(bench.job("none").arguments("stream"), spark, bench.script("failing.py")))
                .path("failure");

        assertThat(failure.path("cause").asText()).as(failure.toString()).isEqualTo("user_code");
        assertThat(failure.path("stream").asText()).isEqualTo("clicks");
        assertThat(failure.at("/location/line").asInt()).isEqualTo(lineOf("stream"));
        bench.service().awaitFinding(bench.name, "streaming_query_failed", "state", "firing");
    }

    private static Stream<Arguments> onBothSparks(String table) {
        return table.lines()
                .map(row -> Stream.of(row.split("\\|", -1)).map(String::strip).toList())
                .flatMap(cells -> Stream.of(3, 4)
                        .map(spark -> Arguments.of(
                                spark, cells.get(0), cells.get(cells.get(1).isEmpty() ? 0 : 1), cells.get(2))));
    }

    private ExampleJob job(String settings, String... ways) {
        ExampleJob job = bench.job("Failing").arguments(ways);
        Stream.of(settings.split(" "))
                .map(setting -> setting.split("=", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> job.set(pair[0], pair[1]));
        return job;
    }

    private ExampleJob logged(ExampleJob job) throws IOException {
        return job.set("spark.eventLog.enabled", "true")
                .set(
                        "spark.eventLog.dir",
                        Files.createDirectory(bench.directory.resolve("logs")).toString());
    }

    private JsonNode fromLog() throws Exception {
        String json = bench.children
                .start(
                        "profile",
                        RunningService.command(
                                "profile",
                                "--format",
                                "json",
                                bench.directory.resolve("logs").toString()))
                .finish(Bench.JOB_LIMIT);
        return Json.parse(json.getBytes(UTF_8)).at("/apps/0");
    }

    private JsonNode failed(ExampleJob job, int spark) throws Exception {
        return failed(bench.start(job, spark));
    }

    private JsonNode failed(Children.Child job) throws Exception {
        assertThat(Bench.exitCode(job)).isNotZero();
        JsonNode app = bench.service().ended(bench.name);

        assertThat(app.path("outcome").asText()).isEqualTo("failed");
        assertThat(app.toString()).doesNotContain("Mary");
        return app;
    }

    private int lineOf(String marker) throws IOException {
        List<String> lines = Files.readAllLines(bench.script("failing.py"));
        return 1
                + IntStream.range(0, lines.size())
                        .filter(line -> lines.get(line).endsWith("# " + marker))
                        .findFirst()
                        .orElseThrow();
    }
}
