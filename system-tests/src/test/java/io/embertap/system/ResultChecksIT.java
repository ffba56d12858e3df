package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.ExampleJob;
import io.embertap.harness.SparkRuntime;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The result check alone, under shuffle managers that are not ours. */
class ResultChecksIT {
    private static final String TYPE = "result_divergence";

    @RegisterExtension
    final Bench bench = new Bench();

    @ParameterizedTest
    @CsvSource("3")
    void aZeroedRowInALaterAppPages(int spark) throws Exception {
        String earlier = bench.name + "-earlier";
        String right = bench.run(
                bench.job("FaultyAverage")
                        .checkingResults()
                        .set("spark.app.name", earlier)
                        .arguments("values", "none", "none"),
                spark);
        assertThat(bench.service().compared(earlier, 3).path("verified").asInt())
                .isPositive();
        String wrong = bench.run(
                bench.job("FaultyAverage")
                        .checkingResults()
                        .set("spark.rapids.shuffle.ucx.useWakeup", "true")
                        .arguments("values", "zero"),
                spark);

        assertThat(right + wrong).matches("none: 5.5\nnone: 5.5\nzero: 10?.0\n");
        JsonNode finding = bench.service().awaitFinding(bench.name, TYPE, "severity", "critical");
        assertThat(finding.path("appIds")).hasSize(2);
        assertThat(finding.at("/evidence/queries/0/settings").findValuesAsText("property"))
                .containsExactly("spark.rapids.shuffle.ucx.useWakeup");
        assertThat(finding.path("remedy").asText()).contains("UCX_TLS=cuda_copy,tcp");
    }

    @Tag("full")
    @Test
    void andOnSpark4() throws Exception {
        aZeroedRowInALaterAppPages(4);
    }

    @Test
    void aPluginsWriteIsNotTakenForNoRowsAndNoRootThatOthersUnwrapIsTapped() throws Exception {
        String output = bench.run(
                bench.job("ColumnarRoots")
                        .set(
                                "spark.sql.extensions",
                                "io.embertap.examples.PretendGpuWriter,io.embertap.EmbertapExtensions")
                        .set("spark.sql.optimizer.plannedWrite.enabled", "false")
                        .arguments(bench.directory.resolve("out").toString()),
                3);

        JsonNode checks = bench.service().compared(bench.name, 4);
        assertThat(checks.path("mismatched").asInt()).as(checks.toString()).isZero();
        assertThat(checks.path("verified").asInt()).isEqualTo(1);
        assertThat(checks.at("/unchecked/not_tapped").asInt()).isEqualTo(2);
        assertThat(output).contains("ColumnarToRow").doesNotContain("EmbertapResultTap", "the plugin saw the tap");
    }

    @ParameterizedTest
    @CsvSource("10, 1.0e-15, 9.0e-10")
    void aValueThatIsNoSumIsComparedExactly(String rows, String before, String after) throws Exception {
        bench.run(
                bench.job("ChangedValue").checkingResults().arguments(bench.directory.toString(), rows, before, after),
                4);

        bench.service().awaitFinding(bench.name, TYPE, "severity", "critical");
    }

    @Tag("full")
    @Test
    void aSmallChangeShowsAmongAMillionRows() throws Exception {
        aValueThatIsNoSumIsComparedExactly("1000000", "1000000.00", "1000000.10");
    }

    @Tag("full")
    @Test
    void aRenamedPartitionIsANewInput() throws Exception {
        String query = "SELECT p, count(*) FROM t WHERE p > 0 GROUP BY p;\n";
        Path script = Files.writeString(
                bench.directory.resolve("script.sql"),
                "CREATE TABLE t (id INT, p INT) USING parquet PARTITIONED BY (p) LOCATION '"
                        + bench.directory.resolve("t") + "';\n" + "INSERT INTO t VALUES (1, 1);\n" + query + query
                        + "ALTER TABLE t PARTITION (p = 1) RENAME TO PARTITION (p = 2);\n" + query);

        assertThat(bench.run(bench.job("RunQueries").checkingResults().arguments(script.toString()), 4)
                        .lines()
                        .distinct())
                .hasSize(2);

        JsonNode checks = bench.service().compared(bench.name, 4);
        assertThat(checks.path("mismatched").asInt()).as(checks.toString()).isZero();
        assertThat(checks.path("verified").asInt()).isEqualTo(1);
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({
        "true, 'local[1]', false, /unchecked/jar_not_shipped",
        "true, 'local-cluster[1,1,1024]', false, /unchecked/jar_not_shipped",
        "true, 'local-cluster[1,1,1024]', true, /verified",
        "false, 'local-cluster[1,1,1024]', false, /verified"
    })
    void aConnectSessionIsTappedOnlyWhereItsTasksCanLoadTheJar(
            boolean first, String master, boolean onClassPath, String outcome) throws Exception {
        ExampleJob job = bench.job("IsolatedSession")
                .checkingResults()
                .set("spark.master", master)
                .arguments(bench.name.substring(4));
        if (onClassPath) {
            job.set("spark.executor.extraClassPath", bench.project.listenerJar().toString());
        }

        bench.start(job, first ? bench.oldestSpark("3.5") : bench.spark(3)).finish(Bench.JOB_LIMIT);

        assertThat(bench.service().compared(bench.name, 2).at(outcome).asInt()).isPositive();
    }

    @Tag("full")
    @Test
    void aDamagedValueInCometsShufflePages() throws Exception {
        ExampleJob job = bench.job("DamagedResult")
                .checkingResults()
                .set("spark.plugins", "org.apache.spark.CometPlugin")
                .set("spark.shuffle.manager", "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager")
                .set("spark.memory.offHeap.enabled", "true")
                .set("spark.memory.offHeap.size", "1g")
                .arguments(bench.directory.toString());
        SparkRuntime comet = new SparkRuntime(bench.project.root().resolve("examples/spark-comet/target"), "2.13");

        assertThat(bench.children
                        .start("spark", job.submit(comet, bench.directory))
                        .finish(Bench.JOB_LIMIT))
                .contains(
                        "before the damage: 1234568191",
                        "after the damage: 300",
                        "CometExchange",
                        "CometHashAggregate");
        bench.service().awaitFinding(bench.name, TYPE, "severity", "critical");
        JsonNode shuffles = bench.service().ended(bench.name).path("shuffleChecks");
        assertThat(shuffles.path("state").asText()).isEqualTo("other_manager");
        assertThat(shuffles.path("note").asText()).contains("The result check does apply, and is on");
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({"parquet,t", "delta,t", "iceberg,lake.db.t"})
    void aTableThatChangesIsANewInput(String format, String table) throws Exception {
        String query = "SELECT k, sum(id) FROM TABLE GROUP BY k;\n";
        String change = format.equals("parquet")
                ? "INSERT OVERWRITE TABLE SELECT 1, 1;\n"
                : "DELETE FROM TABLE WHERE id = 7;\n";
        String script = "CREATE TABLE NAME (id BIGINT, k BIGINT) USING " + format + ";\n"
                + Stream.of(
                                "INSERT INTO TABLE SELECT id, id % 3 FROM range(100);\n",
                                "INSERT INTO TABLE SELECT 1000, 1;\n", change)
                        .map(write -> (write + "SET spark.embertap.results.enabled=true;\n" + query + query
                                        + "SET spark.embertap.results.enabled=false;\n")
                                .replace("TABLE", "NAME"))
                        .collect(Collectors.joining());
        Path file = Files.writeString(bench.directory.resolve("script.sql"), script.replace("NAME", table));
        ExampleJob job = bench.job("RunQueries")
                .set("spark.embertap.results.enabled", "false")
                .set("spark.sql.shuffle.partitions", "2")
                .set("spark.databricks.delta.snapshotPartitions", "2")
                .set("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension,io.embertap.EmbertapExtensions")
                .set("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
                .set("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
                .set("spark.sql.catalog.lake.type", "hadoop")
                .set(
                        "spark.sql.catalog.lake.warehouse",
                        bench.directory.resolve("lake").toString())
                .arguments(file.toString());
        try (Stream<Path> jars = Files.list(bench.project.root().resolve("system-tests/target/table-formats"))) {
            job.set("spark.jars", jars.map(Path::toString).collect(Collectors.joining(",")));
        }

        assertThat(bench.run(job, 3).lines().distinct())
                .as("three results, and two answers to SET")
                .hasSizeGreaterThanOrEqualTo(5);
        bench.service().ended(bench.name);
        await().atMost(RunningService.PATIENCE).untilAsserted(() -> {
            JsonNode checks = bench.service().compared(bench.name, 6);
            assertThat(List.of(
                            checks.path("verified").asInt(),
                            checks.at("/unchecked/first_run").asInt(),
                            checks.path("mismatched").asInt()))
                    .as(checks.toString())
                    .containsExactly(3, 3, 0);
        });
    }

    @Tag("full")
    @Test
    void executorsWithoutTheJarAreLeftAlone() throws Exception {
        Path script = Files.writeString(bench.directory.resolve("script.sql"), """
                /* write */ SELECT id % 7, count(*) FROM range(1234) GROUP BY 1;
                SELECT id FROM range(1234) WHERE id > (SELECT max(id) - 3 FROM range(1234));
                """);
        ProcessBuilder spark = bench.job("RunQueries")
                .checkingResults()
                .set("spark.master", "local-cluster[1,1,1024]")
                .arguments(script.toString())
                .submit(bench.spark(4), bench.directory);
        List<String> command = spark.command();
        command.subList(command.indexOf("--jars"), command.indexOf("--jars") + 2)
                .clear();
        command.set(
                command.indexOf("-cp") + 1,
                command.get(command.indexOf("-cp") + 1) + File.pathSeparator + bench.project.listenerJar());

        assertThat(bench.children.start("spark", spark).finish(Bench.JOB_LIMIT)).startsWith("3 ");
        assertThat(bench.service().compared(bench.name, 2).path("unchecked").fieldNames())
                .toIterable()
                .containsExactlyInAnyOrder("jar_not_shipped", "first_run");
    }
}
