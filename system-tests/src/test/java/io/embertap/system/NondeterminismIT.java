package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.ExampleJob;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Map tasks that run again after a real loss of their output. */
class NondeterminismIT {
    private static final String TYPE = "shuffle_nondeterminism";
    private static final String WHOLE = "20000 rows, 20000 distinct\n";

    @RegisterExtension
    final Bench bench = new Bench();

    @Test
    void aRandomKeyAndAKilledExecutorLoseRowsAndPage() throws Exception {
        String output = bench.run(killing("random_key").checkingShuffles(), 3);

        assertThat(output).contains(" distinct").doesNotContain("20000 distinct");
        JsonNode finding = bench.service().awaitFinding(bench.name, TYPE, "severity", "critical");
        assertThat(finding.path("summary").asText()).contains("mixed the attempts", "UDF dice");
        assertThat(bench.service()
                        .ended(bench.name)
                        .at("/shuffleChecks/mismatched")
                        .asInt())
                .isZero();
    }

    @Tag("full")
    @Test
    void totalsAloneShowTheMixToo() throws Exception {
        bench.run(deleting("random_key").checkingShuffles().set("spark.embertap.shuffle.maxCells", "0"), 3);

        bench.service().awaitFinding(bench.name, TYPE, "severity", "critical");
        assertThat(bench.service()
                        .ended(bench.name)
                        .at("/shuffleChecks/mismatched")
                        .asInt())
                .isZero();
    }

    @Tag("full")
    @Test
    void theListenerAloneSeesOtherRecordCounts() throws Exception {
        bench.run(deleting("random_filter"), 3);

        JsonNode finding = bench.service().awaitFinding(bench.name, TYPE, "severity", "critical");
        assertThat(finding.at("/evidence/shuffles/0/seenIn/0").asText()).isEqualTo("record_counts");
    }

    @Tag("full")
    @Test
    void theListenerAloneExplainsSparksOwnAbort() throws Exception {
        assertThat(bench.run(deleting("random_key").set("spark.embertap.text", "none"), 4))
                .isEqualTo("aborted\n");

        bench.service().ended(bench.name);
        JsonNode finding = bench.service().awaitFinding(bench.name, TYPE, "severity", "warning");
        assertThat(finding.path("summary").asText()).contains("Spark aborted job", "UDF dice");
        assertThat(finding.at("/evidence/shuffles/0/seenIn/0").asText()).isEqualTo("spark_checksum");
    }

    @Tag("full")
    @Test
    void aSumOfDoublesThatDiffersInItsLastDigitsIsHarmless() throws Exception {
        assertThat(bench.run(killing("float_sum").checkingShuffles(), 3)).isEqualTo("100 rows, 100 distinct\n");

        JsonNode findings = bench.service().ended(bench.name).path("findings");
        assertThat(findings.findValuesAsText("severity")).containsExactly("info");
        assertThat(findings.at("/0/summary").asText()).contains("harmless", "sum()");
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({"3,250000", "4,0"})
    void aSteadyKeyAndAKilledExecutorRaiseNothing(int spark, String maxCells) throws Exception {
        assertThat(bench.run(
                        killing("steady").checkingShuffles().set("spark.embertap.shuffle.maxCells", maxCells), spark))
                .isEqualTo(WHOLE);

        JsonNode app = bench.service().ended(bench.name);
        assertThat(app.path("stages").findValuesAsText("attemptId")).contains("1");
        assertThat(app.at("/shuffleChecks/verified").asInt()).isGreaterThanOrEqualTo(8);
        assertThat(app.path("findings")).isEmpty();
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({"3,250000", "4,250000", "4,0"})
    void rowsLostOutsideSqlPage(int spark, String maxCells) throws Exception {
        List<String> cases =
                List.of("random_key", "salted_join", "reordered_repartition", "frame_round_robin", "frame_random_key");

        assertThat(retried(spark, maxCells, cases)).allMatch(line -> line.endsWith(" wrong"));
        for (String name : cases) {
            JsonNode finding = bench.service().awaitFinding(bench.name + name, TYPE, "severity", "critical");
            assertThat(finding.path("summary").asText()).contains("mixed the attempts");
            assertThat(bench.service().ended(bench.name + name).path("findings"))
                    .hasSize(1);
        }
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({"3,0", "4,250000"})
    void repeatableJobsOutsideSqlRaiseNothing(int spark, String maxCells) throws Exception {
        List<String> cases = List.of(
                "partition_by",
                "reduce_by_key",
                "group_by_key",
                "distinct",
                "sort_by_key",
                "join",
                "repartition",
                "float_sums",
                "frame_steady");

        assertThat(retried(spark, maxCells, cases)).allMatch(line -> line.endsWith(" whole"));
        for (String name : cases) {
            JsonNode app = bench.service().ended(bench.name + name);
            assertThat(app.path("stages").findValuesAsText("attemptId"))
                    .as(name)
                    .contains("1");
            assertThat(app.path("findings")).as(name).isEmpty();
        }
    }

    private List<String> retried(int spark, String maxCells, List<String> cases) throws Exception {
        ExampleJob job = bench.job("none")
                .checkingShuffles()
                .set("spark.embertap.shuffle.maxCells", maxCells)
                .arguments(bench.directory.toString(), bench.name)
                .arguments(cases.toArray(String[]::new));
        String output =
                bench.startPython(job, spark, bench.script("retried.py")).finish(Bench.JOB_LIMIT);
        assertThat(output).hasLineCount(cases.size());
        return output.lines().toList();
    }

    private ExampleJob killing(String shuffle) {
        // Both executors must hold map output, so the job waits for both.
        return bench.job("UnstableRetry")
                .set("spark.master", "local-cluster[2,1,1024]")
                .set("spark.cores.max", "2")
                .set("spark.scheduler.minRegisteredResourcesRatio", "1")
                .set("spark.scheduler.maxRegisteredResourcesWaitingTime", "2m")
                .set("spark.shuffle.io.maxRetries", "0")
                .arguments(bench.directory.toString(), shuffle, "kill");
    }

    private ExampleJob deleting(String shuffle) {
        return bench.job("UnstableRetry")
                .set("spark.master", "local[1,4]")
                .arguments(bench.directory.toString(), shuffle, "delete");
    }
}
