package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.Children;
import io.embertap.harness.ExampleJob;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Set-ups that Spark accepts without a word. */
class HalfSetUpIT {
    private static final String LISTENER = "io.embertap.EmbertapListener";
    private static final String PLUGIN = "io.embertap.EmbertapPlugin";

    @RegisterExtension
    final Bench bench = new Bench();

    @Test
    void eachPartWithoutTheListenerWarnsOnceAndTheDoctorSeesItInTheLog() throws Exception {
        Path logs = Files.createDirectory(bench.directory.resolve("logs"));
        ExampleJob job = everyPart()
                .unset("spark.extraListeners")
                .set("spark.eventLog.enabled", "true")
                .set("spark.eventLog.dir", logs.toString());

        assertThat(warnings(job))
                .hasSize(3)
                .allMatch(line -> line.contains("Add " + LISTENER + " to spark.extraListeners"))
                .anyMatch(line -> line.contains("EmbertapPlugin reports nothing"))
                .anyMatch(line -> line.contains("EmbertapShuffleManager reports nothing"))
                .anyMatch(line -> line.contains("EmbertapExtensions reports nothing"));

        Children.Child doctor = bench.children.start("doctor", RunningService.command("doctor", logs.toString()));
        assertThat(doctor.process().waitFor()).isEqualTo(1);
        assertThat(doctor.output()).hasLineCount(1).contains("The listener is not switched on");
    }

    @Test
    void aListenerNamedTwiceCountsOnceAndAMisspeltKeyIsNamed() throws Exception {
        ExampleJob job = everyPart()
                .set("spark.extraListeners", LISTENER + "," + LISTENER)
                .set("spark.plugins", PLUGIN + "," + PLUGIN)
                .set("spark.embertap.worklaod", "nightly");
        String warning =
                "spark.embertap.worklaod is not a setting, and has no effect. Did you mean spark.embertap.workload?";

        assertThat(warnings(job)).singleElement().asString().endsWith(warning);

        JsonNode app = bench.service().ended(bench.name);
        assertThat(app.at("/totals/numCompleteTasks").asLong())
                .isPositive()
                .isEqualTo(app.path("stages")
                        .valueStream()
                        .mapToLong(stage -> stage.path("numTasks").asLong())
                        .sum());
        assertThat(app.at("/setup/parts"))
                .map(part ->
                        part.path("name").asText() + " " + part.path("state").asText() + " "
                                + part.path("executors").asText("-"))
                .containsExactly(
                        "listener on -",
                        "plugin on 1",
                        "flame_graphs off -",
                        "gpu_sampling off -",
                        "shuffle_check on 1",
                        "result_check on -");
        assertThat(bench.service().text("/apps/" + app.path("runId").asText())).contains(warning, "1 of 1 executor");
    }

    private ExampleJob everyPart() {
        return bench.job("Aggregation")
                .set("spark.plugins", PLUGIN)
                .checkingShuffles()
                .checkingResults();
    }

    private List<String> warnings(ExampleJob job) throws Exception {
        Children.Child spark = bench.start(job, 4);
        spark.finish(Bench.JOB_LIMIT);
        return spark.log()
                .lines()
                .filter(line -> line.contains("WARN embertap"))
                .toList();
    }
}
