package io.embertap.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.api.Json;
import io.embertap.harness.Children;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code profile} and {@code replay} on the logs of real jobs. */
class EventLogIT {
    @RegisterExtension
    final Bench bench = new Bench();

    @ParameterizedTest
    @CsvSource("4,zstd")
    void theLiveProfileAndTheLogsAgree(int spark, String codec) throws Exception {
        Path logs = Files.createDirectory(bench.directory.resolve("logs"));
        bench.run(
                bench.job("Workout")
                        .set("spark.master", "local[2,3]")
                        .set("spark.embertap.text", "plain")
                        .set("spark.eventLog.enabled", "true")
                        .set("spark.eventLog.dir", logs.toString())
                        .set("spark.eventLog.compress", "true")
                        .set("spark.eventLog.compression.codec", codec)
                        .arguments(bench.directory.toString()),
                spark);
        JsonNode live = bench.service().ended(bench.name);

        ProcessBuilder profile = RunningService.command("profile", logs.toString(), "--format", "json");
        Path loaded = bench.directory.resolve("classes.txt");
        profile.environment().put("JAVA_OPTS", "-Xlog:class+load:file=" + loaded);
        JsonNode logged = Json.parse(bench.children
                        .start("profile", profile)
                        .finish(Bench.JOB_LIMIT)
                        .getBytes(UTF_8))
                .at("/apps/0");

        for (String part : List.of(
                "runId",
                "name",
                "workload",
                "state",
                "complete",
                "sparkVersion",
                "endTime",
                "totals",
                "jobCounts",
                "stageCounts",
                "peakCores",
                "jobTimeMs",
                "stages",
                "jobs",
                "sqlExecutions",
                "dataSources",
                "recommendations")) {
            assertThat(logged.path(part).toPrettyString())
                    .as(part)
                    .isEqualTo(live.path(part).toPrettyString())
                    .isNotEmpty();
        }
        assertThat(logged.path("failures").findValuesAsText("cause"))
                .isEqualTo(live.path("failures").findValuesAsText("cause"))
                .isNotEmpty();
        assertThat(live.path("dataSources").findValuesAsText("written")).contains("true", "false");
        assertThat(live.path("sqlExecutions").findValues("timeMs")).isNotEmpty();
        assertThat(Files.readString(loaded))
                .contains("io.embertap.eventlog.LogReader")
                .doesNotContain("org.apache.kafka.", "io.javalin.", "org.eclipse.jetty.");

        assertThat(replay(logs)).contains(live.path("runId").asText());
        assertThat(bench.service().ended(bench.name)).isEqualTo(live);
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({"3,lzf", "3,snappy", "4,lz4"})
    void soDoTheyUnderTheOtherCodecs(int spark, String codec) throws Exception {
        theLiveProfileAndTheLogsAgree(spark, codec);
    }

    @Test
    void aReplayedLogIsServedOnceAndABadOneIsNamed() throws Exception {
        Path logs = Files.createDirectory(bench.directory.resolve("logs"));
        Files.writeString(logs.resolve("good"), ObjectStoresIT.log(bench.name));
        replay(logs);
        JsonNode first = bench.service().ended(bench.name);

        Files.writeString(logs.resolve("bad"), "no log");
        Files.writeString(logs.resolve("later"), ObjectStoresIT.log(bench.name + "-later"));
        Children.Child again = bench.children.start(
                "replay",
                RunningService.command("replay", logs.toString(), "--bootstrap-servers", bench.service().kafka));

        assertThat(again.process().waitFor()).isEqualTo(1);
        assertThat(again.log()).isEqualTo("embertap: " + logs.resolve("bad") + ": it is not a Spark event log\n");
        bench.service().ended(bench.name + "-later");
        assertThat(bench.service().ended(bench.name)).isEqualTo(first);
    }

    private String replay(Path logs) throws Exception {
        return bench.children
                .start(
                        "replay",
                        RunningService.command("replay", logs.toString(), "--bootstrap-servers", bench.service().kafka))
                .finish(Bench.JOB_LIMIT);
    }
}
