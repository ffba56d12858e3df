package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.embertap.api.Json;
import io.embertap.harness.Children;
import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The archive, unpacked outside the checkout in a path with a space, as a new user meets it. */
class ReleaseIT {
    private static final String SPARK_JOB = """
            from pyspark.sql import SparkSession
            spark = SparkSession.builder.appName("<b>first & $job$").getOrCreate()
            rows = spark.sparkContext.parallelize(range(400), 4).map(lambda n: (n % 3, n)).reduceByKey(max).count()
            spark.range(0, 100000, 1, 2).selectExpr("id % 5000 AS page").groupBy("page").count().collect()
            print(rows, "rows")
            """;

    @RegisterExtension
    final Bench bench = new Bench();

    private Path release;

    @Tag("full")
    @Tag("ci")
    @Test
    void fromTheArchiveToAProfiledJobAndTheNotebook() throws Exception {
        String sparkSubmit = Programs.require("spark-submit");
        String jupyter = Programs.require("jupyter-execute");
        release = bench.unpackRelease();
        RunningService service = RunningService.start(
                bench.children, embertap("serve", "--http-port", "0", "--kafka-port", "0", "--data-dir", "data"));
        assertThat(run(embertap("doctor", "--bootstrap-servers", service.kafka)))
                .contains("ok    round trip");

        String pasted = run(embertap("conf", "--bootstrap-servers", service.kafka, "--flame-graphs", "--checks"));
        Path logs = Files.createDirectory(bench.directory.resolve("event logs"));
        Files.writeString(bench.directory.resolve("job.py"), SPARK_JOB);
        assertThat(run(shell("'" + sparkSubmit + "' " + pasted.strip()
                        + " --master 'local[2]' --conf spark.ui.enabled=false"
                        + " --conf spark.sql.shuffle.partitions=1000 --conf spark.sql.adaptive.enabled=false"
                        + " --conf spark.eventLog.enabled=true --conf spark.eventLog.dir=" + logs.toUri() + " job.py")))
                .contains("3 rows");
        JsonNode live = service.ended("<b>first & $job$");
        assertThat(live.path("complete").asBoolean()).isTrue();
        assertThat(live.at("/totals/numCompleteTasks").asInt()).isEqualTo(1010);
        assertThat(live.at("/shuffleChecks/verified").asInt()).isPositive();
        assertThat(live.at("/setup/warnings")).isEmpty();
        assertThat(live.path("flames")).isNotEmpty();

        assertThat(run(embertap("doctor", logs.toString()))).contains("ok    settings", "ok    round trip");
        assertThat(run(embertap("profile", logs.toString())))
                .contains(live.path("appId").asText());
        Children.Child demo = bench.children.start("demo", embertap("demo"));
        assertThat(demo.process().waitFor()).isEqualTo(1);
        assertThat(demo.log()).contains("from a checkout only");

        assertNotebookProfiles(jupyter, logs, live.path("runId").asText());
    }

    private void assertNotebookProfiles(String jupyter, Path logs, String runId) throws Exception {
        JsonNode notebook = Json.parse(Files.readAllBytes(release.resolve("notebooks/profile-event-logs.ipynb")));
        ObjectNode parameters = (ObjectNode) notebook.at("/cells/1");
        parameters
                .withArray("source")
                .add("\nlogs = '" + logs + "/*, absent-log'\nembertap = '" + bench.releaseArchive() + "'");
        Path file = Files.write(bench.directory.resolve("filled.ipynb"), Json.bytes(notebook));

        run(shell("'" + jupyter + "' --inplace filled.ipynb"));

        String shown = Json.parse(Files.readAllBytes(file)).findValues("outputs").stream()
                .flatMap(JsonNode::valueStream)
                .flatMap(output ->
                        (output.has("text") ? output.path("text") : output.at("/data/text~1html")).valueStream())
                .map(JsonNode::asText)
                .collect(Collectors.joining());
        assertThat(shown)
                .contains("Apps profiled: 1", "absent-log: there is no such file", "&lt;b&gt;first &amp; $job$")
                .containsPattern("<td[^>]*>spark\\.");
        Matcher link = Pattern.compile("base64,([^\"]+)").matcher(shown);
        assertThat(link.find()).isTrue();
        List<String> packed = new ArrayList<>();
        try (ZipInputStream zip =
                new ZipInputStream(new ByteArrayInputStream(Base64.getDecoder().decode(link.group(1))))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                packed.add(entry.getName());
            }
        }
        assertThat(packed).contains(runId + "/recommendations.csv", runId + "/profile.html");
    }

    private String run(ProcessBuilder command) throws Exception {
        return bench.children.start("release", command).finish(Bench.JOB_LIMIT);
    }

    private ProcessBuilder embertap(String... arguments) {
        ProcessBuilder command = RunningService.command(arguments);
        command.command().set(0, release.resolve("bin/embertap").toString());
        return alone(command);
    }

    private ProcessBuilder shell(String line) {
        return alone(new ProcessBuilder("sh", "-c", line));
    }

    /** With none of the user's own Spark set-up. */
    private ProcessBuilder alone(ProcessBuilder command) {
        command.environment().keySet().removeIf(name -> name.matches("(SPARK|HADOOP|YARN)_.*"));
        command.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        command.environment().put("SPARK_CONF_DIR", bench.directory.toString());
        return command.directory(bench.directory.toFile());
    }
}
