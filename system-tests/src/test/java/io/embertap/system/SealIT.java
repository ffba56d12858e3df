package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.Children;
import io.embertap.harness.ExampleJob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The seal against damage on a query's first run, without our shuffle manager. */
class SealIT {
    private static final String TYPE = "shuffle_corruption";

    @RegisterExtension
    final Bench bench = new Bench();

    @ParameterizedTest
    @ValueSource(strings = "4")
    void aZeroedRowIsCuredByARetry(String engine) throws Exception {
        ExampleJob job = retrying("FaultyAverage").arguments("values", "zero-once");

        assertThat(bench.startOn(engine, job).finish(Bench.JOB_LIMIT)).isEqualTo("zero-once: 5.5\n");

        assertCured();
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(strings = {"3", "4.0"})
    void andOnOtherSparks(String engine) throws Exception {
        aZeroedRowIsCuredByARetry(engine);
    }

    @Tag("full")
    @Test
    void andInCometsOwnShuffleWhereEveryOperatorStaysNative() throws Exception {
        ExampleJob job = retrying("DamagedAverage").arguments(bench.directory.toString(), "passing");

        String output = bench.startOn("comet", job).finish(Bench.JOB_LIMIT).split("== Initial Plan ==", 2)[0];

        assertThat(output)
                .contains("average: 5.5", "CometExchange", "CometHashAggregate", "CometFilter")
                .doesNotContainPattern("[- ](HashAggregate|Filter|Project|Exchange)[ (]");
        assertCured();
    }

    @Tag("full")
    @Test
    void withoutTheSealThatDamageGivesAWrongAnswer() throws Exception {
        ExampleJob job = bench.job("DamagedAverage").checkingResults().arguments(bench.directory.toString(), "passing");

        assertThat(bench.startOn("comet", job).finish(Bench.JOB_LIMIT))
                .contains("average: 0.5")
                .doesNotContain("_seal");
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(strings = {"3", "comet"})
    void lastingDamageFailsTheJob(String engine) throws Exception {
        Children.Child run =
                bench.startOn(engine, retrying("DamagedAverage").arguments(bench.directory.toString(), "lasting"));

        assertThat(Bench.exitCode(run)).isNotZero();
        assertThat(run.output()).doesNotContain("average");
        JsonNode finding = bench.service().awaitFinding(bench.name, TYPE, "severity", "critical");
        assertThat(finding.path("summary").asText()).contains("the job failed", "Its output is safe");
        await().atMost(RunningService.PATIENCE)
                .untilAsserted(() -> assertThat(bench.service()
                                .ended(bench.name)
                                .at("/failure/cause")
                                .asText())
                        .isEqualTo("seal_broken"));
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({"3, drop, lost, 1", "4, repeat, repeated, 3"})
    void aLostOrRepeatedRowShowsInTheCounts(String engine, String fault, String damage, int rowsRead) throws Exception {
        bench.startOn(engine, retrying("FaultyAverage").arguments("values", fault))
                .finish(Bench.JOB_LIMIT);

        JsonNode evidence = bench.service()
                .awaitFinding(bench.name, TYPE, "severity", "critical")
                .path("evidence");
        assertThat(evidence.path("outputSafe").asBoolean(true)).isFalse();
        JsonNode counts = evidence.at("/seal/rowCounts/0");
        assertThat(counts.path("damage").asText()).isEqualTo(damage);
        assertThat(List.of(
                        counts.path("rowsWritten").asInt(),
                        counts.path("rowsRead").asInt()))
                .containsExactly(2, rowsRead);
    }

    /** Comet then leaves the last aggregate to the JVM, which cannot read all of Comet's partial results. */
    @Tag("full")
    @ParameterizedTest
    @ValueSource(strings = {"filter", "project"})
    void anExchangeWhoseSealWouldMoveAnOperatorIsLeftAlone(String operator) throws Exception {
        String output = runScript("comet", """
                INSERT OVERWRITE DIRECTORY 'in' USING parquet SELECT id %% 3 AS k, CAST(id AS DECIMAL(9, 2)) AS d FROM range(99);
                CREATE TEMP VIEW t USING parquet OPTIONS (path 'in');
                SET spark.comet.exec.%s.enabled=false;
                SELECT k, avg(d), sum(d) FROM t GROUP BY k;
                """.formatted(operator));

        assertThat(output).startsWith("3 rows").contains("| [] |");
        assertThat(bench.service()
                        .ended(bench.name)
                        .at("/shuffleChecks/unchecked")
                        .toString())
                .isEqualTo("{\"engine\":1}");
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(strings = {"3", "4"})
    void whatIsLeftAloneIsCountedWithItsReason(String engine) throws Exception {
        runScript(engine, """
                SELECT id % 3, count(*) FROM range(0, 99, 1, 2) GROUP BY 1;
                SELECT /*+ REPARTITION(2) */ array(CAST(id AS DECIMAL(9, 1))) FROM range(9);
                SELECT sum(id) FROM (SELECT id FROM range(0, 99, 1, 2) ORDER BY -id LIMIT 5);
                SET spark.embertap.seal.enabled=false;
                SELECT id % 3, count(*) FROM range(0, 99, 1, 2) GROUP BY 1;
                """);

        JsonNode checks = bench.service().ended(bench.name).path("shuffleChecks");
        assertThat(checks.path("state").asText()).isEqualTo("on");
        assertThat(checks.path("verified").asInt()).isEqualTo(1);
        assertThat(checks.path("unchecked").toString())
                .isEqualTo("{\"column_type\":1,\"not_an_exchange\":1,\"switched_off\":1}");
    }

    @Tag("full")
    @Test
    void spark350IsLeftAloneAndSaysSo() throws Exception {
        assertThat(runScript("3.5", "SELECT id % 3, count(*) FROM range(0, 99, 1, 2) GROUP BY 1;\n"))
                .startsWith("3 rows");

        assertThat(bench.service().ended(bench.name).at("/shuffleChecks/note").asText())
                .contains("3.5.1 or later");
    }

    @Tag("full")
    @ParameterizedTest
    @ValueSource(strings = {"3", "4"})
    void aFaultInReplanningLeavesSparkWithItsOldPlan(String engine) throws Exception {
        String join =
                "SELECT /*+ MERGE(a) */ * FROM range(0, 900, 1, 2) a JOIN (SELECT id % 50 AS id, id AS n FROM range(0, 99, 1, 3)) b USING (id);\n";
        Path script = Files.writeString(bench.directory.resolve("join.sql"), join);
        String expected = bench.startOn(
                        engine,
                        bench.job("QueryOutcomes")
                                .set("spark.extraListeners", "")
                                .arguments(script.toString()))
                .finish(Bench.JOB_LIMIT);

        Children.Child faulty = bench.startOn(
                engine,
                retrying("QueryOutcomes")
                        .set(
                                "spark.sql.extensions",
                                "io.embertap.EmbertapExtensions,io.embertap.examples.ForgetfulExtension")
                        .arguments(script.toString()));

        assertThat(faulty.finish(Bench.JOB_LIMIT)).startsWith(expected.split(" \\| ", 2)[0] + " | ");
        assertThat(faulty.log()).contains("the seal met a fault");
        assertThat(bench.service()
                        .ended(bench.name)
                        .at("/shuffleChecks/verified")
                        .asInt())
                .isPositive();
    }

    private String runScript(String engine, String statements) throws Exception {
        Path script = Files.writeString(bench.directory.resolve("script.sql"), statements);
        return bench.startOn(engine, retrying("QueryOutcomes").arguments(script.toString()))
                .finish(Bench.JOB_LIMIT);
    }

    private ExampleJob retrying(String className) {
        return bench.job(className).sealing().set("spark.master", "local[2,3]");
    }

    private void assertCured() throws Exception {
        JsonNode app = bench.service().ended(bench.name);
        await().atMost(RunningService.PATIENCE)
                .untilAsserted(() -> assertThat(bench.service()
                                .awaitFinding(bench.name, TYPE, "severity", "warning")
                                .path("summary")
                                .asText())
                        .contains("stopped 1 task", "retry got the right rows", "Its output is safe"));
        assertThat(bench.service().ended(bench.name).path("findings").findValuesAsText("type"))
                .containsOnlyOnce(TYPE);
        assertThat(app.at("/shuffleChecks/verified").asInt()).isEqualTo(1);
        assertThat(app.at("/setup/parts/6").toString()).isEqualTo("{\"name\":\"seal\",\"state\":\"on\"}");
    }
}
