package io.embertap.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.api.Json;
import io.embertap.harness.ExampleJob;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every stage figure in our API equals the one in Spark's own, for the same run. */
class StageFiguresIT {
    private static final List<String> PROMISED = List.of(
            "numCompleteTasks",
            "numFailedTasks",
            "numKilledTasks",
            "executorRunTime",
            "executorCpuTime",
            "jvmGcTime",
            "memoryBytesSpilled",
            "diskBytesSpilled",
            "inputBytes",
            "inputRecords",
            "outputBytes",
            "outputRecords",
            "shuffleReadBytes",
            "shuffleReadRecords",
            "shuffleWriteBytes",
            "shuffleWriteRecords");

    @RegisterExtension
    final Bench bench = new Bench();

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"3|local[2,3]", "4|local-cluster[2,1,1024]"})
    void equalSparksOwn(int spark, String master) throws Exception {
        ExampleJob job = bench.job("Workout").set("spark.master", master).arguments(bench.directory.toString());
        JsonNode sparks = Json.parse(bench.run(job, spark).getBytes(UTF_8));
        JsonNode app = bench.service().ended(bench.name);

        assertEqualFigures(sparks, app);
        assertThat(app.path("sparkVersion").asText()).startsWith(spark + ".");
        assertThat(app.path("complete").asBoolean())
                .as(app.path("missing").toString())
                .isTrue();
        assertThat(app.path("jobCounts").path("failed").asInt()).isEqualTo(1);
        assertThat(app.path("failures").findValuesAsText("cause"))
                .anyMatch(cause -> cause.contains("IllegalStateException"));
        assertThat(app.path("sqlExecutions")).isNotEmpty();
        assertThat(app.has("gpu")).isFalse();
        assertThat(app.path("findings")).isEmpty();
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"4|local[2,3]", "3|local-cluster[2,1,1024]"})
    void equalSparksOwnInTheRestOfTheMatrix(int spark, String master) throws Exception {
        equalSparksOwn(spark, master);
    }

    /** Takes the stages that {@code Workout} printed. */
    static void assertEqualFigures(JsonNode sparks, JsonNode app) {
        Map<String, JsonNode> expected = byAttempt(sparks);
        expected.values().removeIf(stage -> stage.path("status").asText().equals("SKIPPED"));
        Map<String, JsonNode> actual = byAttempt(app.path("stages"));
        assertThat(actual.keySet()).isEqualTo(expected.keySet()).anyMatch(attempt -> attempt.endsWith(".1"));
        expected.forEach((attempt, stage) -> {
            Map<String, Long> ours = numbers(actual.get(attempt));
            Map<String, Long> theirs = numbers(stage);
            theirs.keySet().retainAll(ours.keySet());
            assertThat(theirs.keySet()).containsAll(PROMISED);
            assertThat(ours).as("stage " + attempt).containsAllEntriesOf(theirs);
        });
        for (String figure : PROMISED) {
            long total = expected.values().stream()
                    .mapToLong(stage -> stage.path(figure).asLong())
                    .sum();
            assertThat(app.path("totals").path(figure).asLong()).as(figure).isEqualTo(total);
            // Equal zeroes would prove nothing. Only garbage collection cannot be made to happen.
            assertThat(total > 0 || figure.equals("jvmGcTime"))
                    .as(figure + " was exercised")
                    .isTrue();
        }
    }

    private static Map<String, JsonNode> byAttempt(JsonNode stages) {
        return stages.valueStream()
                .collect(Collectors.toMap(
                        stage -> stage.path("stageId") + "." + stage.path("attemptId"), stage -> stage));
    }

    private static Map<String, Long> numbers(JsonNode stage) {
        return stage.propertyStream()
                .filter(field -> field.getValue().isNumber())
                .collect(Collectors.toMap(
                        Map.Entry::getKey, field -> field.getValue().asLong()));
    }
}
