package io.embertap.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.benchmarks.Tpch;
import io.embertap.harness.Children;
import io.embertap.harness.ExampleJob;
import io.embertap.harness.SparkRuntime;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Correct queries, run twice with different splits, give what they give without Embertap and raise nothing. */
class CorrectQueriesIT {
    private static final Duration LIMIT = Duration.ofMinutes(15);
    private static final String COMPARED = "compared";

    @RegisterExtension
    final Bench bench = new Bench();

    @ParameterizedTest
    @CsvSource("4,true")
    void shapes(int spark, boolean adaptive) throws Exception {
        checkShapes(bench.spark(spark), adaptive);
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(strings = {"3.5", "4.0", "4.1", "4.2"})
    void shapesOnTheFirstPatchOfEachLine(String line) throws Exception {
        checkShapes(bench.oldestSpark(line), true);
    }

    private void checkShapes(SparkRuntime spark, boolean adaptive) throws Exception {
        String queries = resource("query-shapes.sql");
        Map<String, Integer> expected = new HashMap<>();
        String outcome = "";
        for (String line : queries.lines().toList()) {
            if (line.startsWith("--")) {
                outcome = line.substring(3);
            } else {
                expected.merge(outcome, 1, Integer::sum);
            }
        }
        int all = expected.values().stream().mapToInt(Integer::intValue).sum();

        runBothWays(spark, adaptive, data -> resource("query-tables.sql").replace("DATA", data.toString()), queries);

        JsonNode checks = bench.service().compared(bench.name, 2 * all + 2);
        int compared = expected.remove(COMPARED);
        assertThat(checks.path("verified").asInt())
                .as(checks.toString())
                .isEqualTo(compared)
                .isGreaterThanOrEqualTo(40);
        expected.forEach((reason, count) -> assertThat(
                        checks.path("unchecked").path(reason).asInt())
                .as(reason + " in " + checks)
                .isEqualTo(2 * count));
        assertNothingRaised();
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({"4,false", "3,true", "3,false"})
    void shapesInTheRestOfTheMatrix(int spark, boolean adaptive) throws Exception {
        shapes(spark, adaptive);
    }

    /** With doubles for money, queries 11, 15, 17, 18, 20 and 22 compare a sum, which its last digits could tip. */
    @Tag("full")
    @ParameterizedTest
    @CsvSource({"4,true,false,22", "4,false,false,22", "3,true,false,22", "3,false,false,22", "4,true,true,16"})
    void tpch(int spark, boolean adaptive, boolean doubles, int compared) throws Exception {
        runBothWays(
                bench.spark(spark),
                adaptive,
                data -> Tpch.tables(data, 0.02, doubles ? "DOUBLE" : Tpch.DECIMAL),
                Tpch.queries());

        JsonNode checks = bench.service().compared(bench.name, 2 * (22 + 8));
        assertThat(checks.path("verified").asInt()).as(checks.toString()).isEqualTo(compared);
        JsonNode shuffles = bench.service().ended(bench.name).path("shuffleChecks");
        int verified = shuffles.path("verified").asInt();
        int unchecked = shuffles.path("unchecked")
                .valueStream()
                .mapToInt(JsonNode::asInt)
                .sum();
        assertThat(verified).as(shuffles.toString()).isGreaterThan(100).isGreaterThanOrEqualTo(9 * unchecked);
        assertNothingRaised();
    }

    @Tag("full")
    @Test
    void pySpark() throws Exception {
        List<String> outputs = new ArrayList<>();
        for (String enabled : List.of("false", "true")) {
            outputs.add(bench.runPython(
                    bench.job("none")
                            .checkingShuffles()
                            .checkingResults()
                            .set("spark.embertap.enabled", enabled)
                            .arguments("facts"),
                    "healthy.py"));
        }

        assertThat(outputs.get(1)).isEqualTo(outputs.get(0)).hasLineCount(12);
        JsonNode checks = bench.service().compared(bench.name, 8);
        assertThat(checks.path("verified").asInt()).as(checks.toString()).isEqualTo(3);
        assertThat(checks.at("/unchecked/user_code").asInt()).isEqualTo(2);
        assertThat(bench.service()
                        .ended(bench.name)
                        .at("/shuffleChecks/verified")
                        .asInt())
                .isGreaterThan(30);
        assertNothingRaised();
    }

    private void runBothWays(SparkRuntime spark, boolean adaptive, Tables tables, String queries) throws Exception {
        List<Children.Child> runs = new ArrayList<>();
        for (boolean checked : List.of(true, false)) {
            Path script = Files.writeString(
                    bench.directory.resolve(checked + ".sql"),
                    "SET spark.embertap.results.enabled=false;\n"
                            + tables.script(bench.directory.resolve("data-" + checked))
                            + "SET spark.embertap.results.enabled=true;\n" + splits(4, 1) + queries + splits(7, 5)
                            + queries);
            // With one core, tasks end in the same order each time, so that even ties fall the same way.
            ExampleJob job = bench.job("RunQueries")
                    .set("spark.master", "local[1]")
                    .set("spark.sql.adaptive.enabled", String.valueOf(adaptive))
                    .set("spark.log.level", "WARN")
                    .arguments(script.toString());
            runs.add(bench.start(
                    checked ? job.checkingShuffles().checkingResults() : job.set("spark.extraListeners", ""), spark));
        }
        assertThat(runs.get(0).finish(LIMIT)).isEqualTo(runs.get(1).finish(LIMIT));
    }

    private static String splits(int reducers, int fileSplits) {
        return "SET spark.sql.shuffle.partitions=" + reducers + ";\nSET spark.sql.files.minPartitionNum=" + fileSplits
                + ";\n";
    }

    private void assertNothingRaised() throws Exception {
        JsonNode app = bench.service().ended(bench.name);
        assertThat(app.at("/shuffleChecks/mismatched").asInt()
                        + app.at("/resultChecks/mismatched").asInt())
                .isZero();
        assertThat(app.path("findings").findValuesAsText("type"))
                .doesNotContain("shuffle_corruption", "shuffle_nondeterminism", "result_divergence");
    }

    private static String resource(String name) throws IOException {
        try (InputStream text = CorrectQueriesIT.class.getResourceAsStream("/" + name)) {
            return new String(text.readAllBytes(), UTF_8);
        }
    }

    private interface Tables {
        String script(Path data) throws IOException;
    }
}
