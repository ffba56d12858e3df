package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.ExampleJob;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Each mistuned job gets advice, and following it removes the symptom and the advice. */
class AdviceIT {
    private static final String PARTITIONS = "spark.sql.shuffle.partitions";

    @RegisterExtension
    final Bench bench = new Bench();

    @Test
    void tinyTasks() throws Exception {
        ExampleJob job = bench.job("Aggregation").set(PARTITIONS, "1000").set("spark.sql.adaptive.enabled", "false");
        JsonNode before = bench.profile(job, bench.name);

        assertThat(before.path("recommendations").findValuesAsText("property")).containsExactly(PARTITIONS);
        assertThat(before.at("/recommendations/0/current").asText()).isEqualTo("1000");
        assertThat(follow(before, job).at("/totals/numCompleteTasks").asInt()).isLessThan(200);
    }

    @Tag("full")
    @Test
    void spill() throws Exception {
        ExampleJob job = bench.job("LargeSort").set(PARTITIONS, "2").set("spark.memory.fraction", "0.2");
        JsonNode before = bench.profile(job, bench.name);

        assertThat(before.path("recommendations").findValuesAsText("property"))
                .containsExactly(PARTITIONS, "spark.sql.adaptive.advisoryPartitionSizeInBytes");
        assertThat(before.at("/recommendations/0/reason").asText()).contains("spilled");
        assertThat(follow(before, job).at("/totals/memoryBytesSpilled").asLong())
                .isLessThan(before.at("/totals/memoryBytesSpilled").asLong() / 2);
    }

    @Tag("full")
    @Test
    void skew() throws Exception {
        ExampleJob job = bench.job("HotKeyJoin");
        JsonNode before = bench.profile(job, bench.name);

        assertThat(before.path("recommendations").findValuesAsText("property"))
                .contains("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes");
        assertThat(before.at("/recommendations/0/current").isNull()).isTrue();
        assertThat(largestRead(follow(before, job))).isLessThan(largestRead(before) / 2);
    }

    private JsonNode follow(JsonNode app, ExampleJob job) throws IOException, InterruptedException {
        app.path("recommendations")
                .forEach(advice -> job.set(
                        advice.path("property").asText(),
                        advice.path("recommended").asText()));
        JsonNode after = bench.profile(job, bench.name + "tuned");
        assertThat(after.path("recommendations")).isEmpty();
        assertThat(after.path("findings")).isEmpty();
        return after;
    }

    private static long largestRead(JsonNode app) {
        return app.path("stages")
                .valueStream()
                .mapToLong(stage -> stage.at("/quantiles/shuffleReadBytes/max").asLong())
                .max()
                .orElseThrow();
    }
}
