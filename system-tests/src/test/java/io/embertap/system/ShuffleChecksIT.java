package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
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
    @CsvSource(delimiter = '|', value = "4|local[2,2]")
    void healthyShufflesRaiseNothingAndKeepTheirResults(int spark, String master) throws Exception {
        String checked =
                bench.run(bench.job("ShuffleVariety").checkingShuffles().set("spark.master", master), spark);
        String plain = bench.run(
                bench.job("ShuffleVariety").set("spark.master", "local[2,2]").set("spark.embertap.enabled", "false"),
                spark);

        assertThat(checked).isEqualTo(plain).hasLineCount(19);
        JsonNode app = bench.service().ended(bench.name);
        JsonNode checks = app.path("shuffleChecks");
        assertThat(checks.path("mismatched").asInt()).isZero();
        // One query alone has 201 reads.
        assertThat(checks.path("verified").asInt()).isGreaterThan(201);
        assertThat(checks.path("unchecked").fieldNames())
                .toIterable()
                .containsExactlyInAnyOrder("aggregated", "count_only", "partial_read", "unsupported");
        assertThat(app.path("findings")).isEmpty();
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
            value = {"3|local[2,2]", "3|local-cluster[2,1,1024]", "4|local-cluster[2,1,1024]"})
    void healthInTheRestOfTheMatrix(int spark, String master) throws Exception {
        healthyShufflesRaiseNothingAndKeepTheirResults(spark, master);
    }
}
