package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.Children;
import io.embertap.harness.ExampleJob;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shuffle checks on real shuffle files. */
class ShuffleChecksIT {
    @RegisterExtension
    final Bench bench = new Bench();

    @ParameterizedTest
    @CsvSource(delimiter = '|', value = "3|local-cluster[2,1,1024]")
    void aDamagedFileGivesAWrongAnswerAndPages(int spark, String master) throws Exception {
        String output = bench.run(
                bench.job("DamagedShuffle")
                        .checkingShuffles()
                        .set("spark.master", master)
                        .arguments(bench.directory.toString()),
                spark);

        assertThat(output).contains("before the damage: 1234568191", "after the damage: 300");
        JsonNode finding = bench.service().awaitFinding(bench.name, "shuffle_corruption", "severity", "critical");
        assertThat(finding.at("/evidence/reads/0/damage").asText()).isEqualTo("changed");
        JsonNode app = bench.service().ended(bench.name);
        assertThat(app.at("/shuffleChecks/mismatched").asInt()).isEqualTo(1);
        assertThat(app.at("/shuffleChecks/verified").asInt()).isEqualTo(3);
        assertThat(app.at("/findings/0/state").asText())
                .as("it outlasts its app")
                .isEqualTo("firing");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', value = "4|local[2,2]|Kryo|250000")
    void healthyShufflesRaiseNothingAndKeepTheirResults(int spark, String master, String objects, String maxCells)
            throws Exception {
        String serializer = "org.apache.spark.serializer." + objects + "Serializer";
        String checked = bench.run(
                bench.job("ShuffleVariety")
                        .checkingShuffles()
                        .checkingResults()
                        .set("spark.master", master)
                        .set("spark.serializer", serializer)
                        .set("spark.embertap.shuffle.maxCells", maxCells),
                spark);
        String plain = bench.run(
                bench.job("ShuffleVariety").set("spark.master", "local[2,2]").set("spark.embertap.enabled", "false"),
                spark);

        assertThat(checked).isEqualTo(plain).hasLineCount(20);
        JsonNode app = bench.service().ended(bench.name);
        JsonNode checks = app.path("shuffleChecks");
        assertThat(checks.path("mismatched").asInt()).isZero();
        // One query alone has 201 reads.
        assertThat(checks.path("verified").asInt()).isGreaterThan(201);
        assertThat(checks.path("unchecked").fieldNames())
                .toIterable()
                .containsExactlyInAnyOrder("aggregated", "count_only", "partial_read");
        assertThat(app.at("/resultChecks/unchecked/streaming").asInt()).isPositive();
        assertThat(app.path("findings")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource("4,250000")
    void zeroedDroppedAndRepeatedRowsAreEachNamed(int spark, String maxCells) throws Exception {
        String output = bench.run(
                bench.job("FaultyAverage")
                        .checkingShuffles()
                        .set("spark.embertap.shuffle.maxCells", maxCells)
                        .arguments("values", "none", "zero", "drop", "repeat"),
                spark);

        assertThat(output).matches("none: 5.5\nzero: 10?.0\ndrop: 10?.0\nrepeat: [47].0\n");
        JsonNode app = bench.service().ended(bench.name);
        JsonNode evidence = bench.service()
                .awaitFinding(bench.name, "shuffle_corruption", "severity", "critical")
                .path("evidence");
        assertThat(evidence.findValuesAsText("damage")).containsExactly("changed", "lost", "repeated");
        assertThat(evidence.at("/reads/0/readers/0/host").asText()).isEqualTo("127.0.0.1");
        assertThat(evidence.at("/reads/0/writers/0/executorId").asText()).isEqualTo("driver");
        assertThat(app.at("/shuffleChecks/verified").asInt()).isEqualTo(1);
    }

    @Tag("full")
    @Test
    void totalsAloneCatchThemToo() throws Exception {
        zeroedDroppedAndRepeatedRowsAreEachNamed(3, "0");
    }

    @Tag("full")
    @Test
    void anUntestedBuildIsLeftAloneUnlessForced() throws Exception {
        ExampleJob job = bench.job("FaultyAverage")
                .checkingShuffles()
                .checkingResults()
                .set("spark.dataproc.engine", "default")
                .arguments("values", "none", "zero");
        Children.Child spark = bench.start(job, 4);
        spark.finish(Bench.JOB_LIMIT);

        assertThat(spark.log()).contains("Embertap checks no shuffle", "Embertap checks no result");
        JsonNode app = bench.service().ended(bench.name);
        for (JsonNode checks : List.of(app.path("shuffleChecks"), app.path("resultChecks"))) {
            assertThat(checks.path("state").asText()).isEqualTo("untested_build");
            assertThat(checks.path("verified").asInt()
                            + checks.path("mismatched").asInt()
                            + checks.path("unchecked").size())
                    .isZero();
        }

        bench.run(job.set("spark.embertap.checks.force", "true"), 4);
        bench.service().awaitFinding(bench.name, "shuffle_corruption", "severity", "critical");
        bench.service().awaitFinding(bench.name, "result_divergence", "severity", "critical");
    }

    @Tag("full")
    @Test
    void aDriverThatRunsTenThousandShufflesDoesNotGrow() throws Exception {
        ExampleJob job = bench.job("ManyShuffles")
                .checkingShuffles()
                .checkingResults()
                .set("spark.log.level", "WARN")
                .set("spark.sql.adaptive.enabled", "false")
                .arguments("10000");
        List.of("spark.ui.retainedJobs", "spark.ui.retainedStages", "spark.sql.ui.retainedExecutions")
                .forEach(kept -> job.set(kept, "10"));
        List<List<Long>> held = bench.start(job, 3)
                .finish(Duration.ofMinutes(20))
                .lines()
                .map(line -> Pattern.compile("\\d+")
                        .matcher(line)
                        .results()
                        .map(number -> Long.valueOf(number.group()))
                        .toList())
                .toList();

        // A leak of one object, or of 500 bytes, for each of the 8,000 shuffles in between would fail these.
        assertThat(held.get(1).get(0) - held.get(0).get(0)).as(held.toString()).isLessThan(100);
        assertThat(held.get(1).get(1) - held.get(0).get(1)).as(held.toString()).isLessThan(4_000_000);
        assertThat(bench.service()
                        .ended(bench.name)
                        .at("/shuffleChecks/verified")
                        .asInt())
                .isEqualTo(20_000);
    }

    @Test
    void aLostAndRecomputedShuffleRaisesNothing() throws Exception {
        JsonNode app = bench.profile(
                bench.job("Workout")
                        .checkingShuffles()
                        .set("spark.master", "local[2,3]")
                        .arguments(bench.directory.toString()),
                bench.name);

        assertThat(app.path("stages").findValuesAsText("attemptId")).contains("1");
        assertThat(app.at("/shuffleChecks/verified").asInt()).isGreaterThanOrEqualTo(7);
        assertThat(app.path("findings")).isEmpty();
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"3|local[2]", "4|local[2]", "4|local-cluster[2,1,1024]"})
    void damageInTheRestOfTheMatrix(int spark, String master) throws Exception {
        aDamagedFileGivesAWrongAnswerAndPages(spark, master);
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"3|local[2,2]|Kryo|0", "3|local-cluster[2,1,1024]|Java|250000", "4|local-cluster[2,1,1024]|Java|0"
            })
    void healthInTheRestOfTheMatrix(int spark, String master, String objects, String maxCells) throws Exception {
        healthyShufflesRaiseNothingAndKeepTheirResults(spark, master, objects, maxCells);
    }
}
