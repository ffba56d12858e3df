package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.ExampleJob;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The result check on the steps that real pipelines have, most of which are certain only in part. */
@Tag("full")
class PipelineResultsIT {
    private static final Duration LIMIT = Duration.ofMinutes(15);
    private static final String STEPS = "ordinary_steps.py";

    @RegisterExtension
    final Bench bench = new Bench();

    @Test
    void mostOfAPipelineIsComparedHoweverItIsSplit() throws Exception {
        String corpus = System.getenv("EMBERTAP_CORPUS");
        Assumptions.assumeTrue(corpus != null, "EMBERTAP_CORPUS does not name the folder that has the pipeline");
        Path jobs = Path.of(corpus, "cases/jobs");
        run(bench.job("none").unset("spark.extraListeners"), 3, jobs.resolve("make_lake.py"));
        List<Map<String, String>> splits = List.of(
                Map.of(),
                Map.of(
                        "spark.sql.files.minPartitionNum", "7",
                        "spark.sql.autoBroadcastJoinThreshold", "-1",
                        "spark.sql.adaptive.coalescePartitions.initialPartitionNum", "5",
                        "spark.sql.adaptive.coalescePartitions.minPartitionSize", "1"),
                Map.of("spark.master", "local[1]", "spark.sql.adaptive.enabled", "false"));

        for (int split = 0; split < splits.size(); split++) {
            String name = bench.name + "-" + split;
            ExampleJob job = withTables().set("spark.app.name", name).arguments("iceberg");
            splits.get(split).forEach(job::set);
            String output = run(job, 3, jobs.resolve("pipeline.py"));
            JsonNode app = settled(name);

            assertThat(output).doesNotContain("ERROR");
            assertThat(app.at("/resultChecks/mismatched").asInt()).isZero();
            List<String> steps = output.lines()
                    .filter(line -> line.startsWith("STEP ") && !line.contains("verify outputs"))
                    .map(line -> line.substring("STEP ".length(), line.lastIndexOf(' ')))
                    .toList();
            Map<String, String> outcomes = outcomes(app);
            assertThat(steps).hasSize(22);
            if (split > 0) {
                assertThat(steps.stream().filter(step -> "verified".equals(outcomes.get(step))))
                        .as(outcomes.toString())
                        .hasSizeGreaterThanOrEqualTo(18);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 4})
    void whatIsCertainOfAStepRepeatsAndShowsDamage(int spark) throws Exception {
        String output = run(bench.job("none").checkingResults(), spark, bench.script(STEPS));

        JsonNode app = settled(bench.name);
        Map<String, String> outcomes = outcomes(app);
        assertOnlyDamageDiffers(
                app,
                "load timestamp",
                "random id",
                "udf",
                "dropDuplicates",
                "row_number",
                "latest by row_number",
                "rounded average",
                "pivot",
                "show",
                "cached",
                "cached as it is");
        assertThat(outcomes.keySet().stream().filter(step -> step.endsWith(": refused")))
                .hasSize(10)
                .allSatisfy(step -> assertThat(outcomes)
                        .containsEntry(step, step.startsWith("timestamp") ? "time_dependent" : "order_dependent"));

        assertThat(output).contains("cached 404561\nstale 404561\n", "uncached 809123\n", "held 10\nfresh 11\n");
        assertThat(outcomes)
                .containsAllEntriesOf(Map.of(
                        "total: stale", "verified",
                        "total: other settings", "cached_input",
                        "total: uncached", "first_run",
                        "total: cached anew", "verified",
                        "count: held", "unknown_input",
                        "count: fresh", "first_run"));

        assertThat(page(app, "load timestamp: split"))
                .contains(
                        "verified in part",
                        "5 of the 6 columns: id, shop, day, amount, city.",
                        "leaves out loaded_at.");
        assertThat(page(app, "latest by row_number: split")).contains("3 of the 6 columns: shop, day, n.");
        assertThat(page(app, "timestamp in a filter: refused")).contains("not checked", "Pass the date as a literal");
        assertThat(page(app, "pivot: split")).contains("shop, column 2, column 3, column 4.");
        assertThat(bench.service().everyTopic()).contains("loaded_at").doesNotContain("Berlin", "Ottoline");
        assertThat(bench.service()
                        .awaitFinding(bench.name, "result_divergence", "severity", "critical")
                        .path("summary")
                        .asText())
                .matches("SQL execution \\d+ \\((.+): damaged\\) of .* than execution \\d+ \\(\\1: first\\).*");
    }

    @Test
    void soDoesThatOfAMerge() throws Exception {
        run(withTables().arguments("tables"), 3, bench.script(STEPS));

        JsonNode app = settled(bench.name);
        assertOnlyDamageDiffers(app, "delta merge", "iceberg merge", "iceberg merge on read");
        assertThat(outcomes(app))
                .containsEntry("iceberg merge: changed target", "first_run")
                .containsEntry("delta merge: from delta", "delta_merge")
                .containsEntry("delta merge: materialised", "first_run");
        assertThat(page(app, "delta merge: split")).contains("verified in part", "source rows");
    }

    private static void assertOnlyDamageDiffers(JsonNode app, String... steps) {
        Map<String, String> outcomes = outcomes(app);
        for (String step : steps) {
            assertThat(Stream.of("first", "split", "damaged").map(round -> outcomes.get(step + ": " + round)))
                    .as(step)
                    .containsExactly("first_run", "verified", "mismatched");
        }
        assertThat(app.at("/resultChecks/mismatched").asInt()).isEqualTo(steps.length);
    }

    private ExampleJob withTables() throws IOException {
        try (Stream<Path> jars = Files.list(bench.project.root().resolve("system-tests/target/table-formats"))) {
            return bench.job("none")
                    .set("spark.jars", jars.map(Path::toString).collect(Collectors.joining(",")))
                    .set(
                            "spark.sql.extensions",
                            "io.delta.sql.DeltaSparkSessionExtension,io.embertap.EmbertapExtensions,"
                                    + "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
                    .set("spark.databricks.delta.snapshotPartitions", "1")
                    .set("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
                    .set("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
                    .set("spark.sql.catalog.lake.type", "hadoop")
                    .set("spark.sql.catalog.lake.warehouse", "iceberg");
        }
    }

    private String run(ExampleJob job, int spark, Path script) throws Exception {
        return bench.startPython(job, spark, script).finish(LIMIT);
    }

    /** The app, once all of its comparisons have come back. */
    private JsonNode settled(String name) {
        return await().atMost(RunningService.PATIENCE)
                .until(
                        () -> bench.service().ended(name),
                        app -> !app.path("sqlExecutions")
                                .findValuesAsText("outcome")
                                .contains("pending"));
    }

    /** By description, the first execution that the check has a word on. */
    private static Map<String, JsonNode> checked(JsonNode app) {
        Map<String, JsonNode> queries = new LinkedHashMap<>();
        app.path("sqlExecutions")
                .valueStream()
                .filter(query -> query.has("resultCheck"))
                .forEach(query -> queries.putIfAbsent(query.path("description").asText(), query));
        return queries;
    }

    private static Map<String, String> outcomes(JsonNode app) {
        Map<String, String> outcomes = new LinkedHashMap<>();
        checked(app)
                .forEach((description, query) -> outcomes.put(
                        description,
                        query.at("/resultCheck/reason")
                                .asText(query.at("/resultCheck/outcome").asText())));
        return outcomes;
    }

    private String page(JsonNode app, String description) throws Exception {
        return bench.service()
                .text("/apps/" + app.path("runId").asText() + "/queries/"
                        + checked(app).get(description).path("sqlId"));
    }
}
