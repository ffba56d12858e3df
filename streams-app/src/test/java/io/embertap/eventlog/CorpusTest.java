package io.embertap.eventlog;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.api.AppDetail;
import io.embertap.api.Json;
import io.embertap.page.AppPage;
import io.embertap.page.Frame;
import io.embertap.page.Pages;
import io.embertap.testing.Profiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CorpusTest {
    @TestFactory
    Stream<DynamicTest> eachPublicLogGivesItsExpectedFigures() throws IOException {
        try (Stream<Path> logs = Files.list(Profiles.corpus().resolve("logs"))) {
            List<Path> all = logs.sorted().toList();
            assertThat(all).isNotEmpty();
            return all.stream()
                    .map(log -> DynamicTest.dynamicTest(log.getFileName().toString(), () -> check(log)));
        }
    }

    @Test
    void anAppThatAnotherReplicaSentReadsBackWhole() throws IOException {
        List<AppDetail> apps = Profiles.of(Profiles.corpus().resolve("logs")).details();
        assertThat(apps).hasSizeGreaterThan(10);
        for (AppDetail app : apps) {
            byte[] sent = Json.bytes(app);
            assertThat(Json.bytes(Json.read(sent, AppDetail.class)))
                    .as(app.summary().appId())
                    .isEqualTo(sent);
        }
    }

    @ParameterizedTest
    @CsvSource({"emr_attempt_1_eventlog.zstd,final_results", "db_subExecution_id.zstd,default.people_large"})
    void aTableThatAQueryCreatesIsAmongTheDataWritten(String log, String table) {
        JsonNode app =
                Profiles.of(Profiles.corpus().resolve("logs").resolve(log)).only();

        assertThat(app.path("dataSources"))
                .filteredOn(source -> source.path("written").asBoolean())
                .extracting(source -> source.path("location").asText())
                .contains(table);
    }

    @ParameterizedTest
    @CsvSource({
        "gpu_oom_eventlog.zstd, failed, /failure, gpu_memory, GpuSplitAndRetryOOM",
        "tasks_executors_fail_compressed_eventlog.zstd, killed, /failure, stopped, SparkContext was shut down",
        "local-1422981780767, unknown, /otherErrors/0, user_code, RuntimeException",
        "local-1776286786993.zstd, unknown, /otherErrors/0, user_code, fail_udf"
    })
    void aFailedJobIsNamedByTheErrorThatFailedIt(String log, String outcome, String field, String cause, String error) {
        JsonNode app =
                Profiles.of(Profiles.corpus().resolve("logs").resolve(log)).only();

        assertThat(app.path("outcome").asText()).isEqualTo(outcome);
        assertThat(app.at(field + "/cause").asText()).isEqualTo(cause);
        assertThat(app.at(field + "/error").asText()).contains(error);
    }

    @ParameterizedTest
    @ValueSource(strings = {"databricks_rollover", "db_subExecution_id.zstd", "nds_q88_photon_db_13_3.zstd"})
    void aDatabricksLogEndsWithoutAnEndEvent(String log) {
        assertThat(Profiles.of(Profiles.corpus().resolve("logs").resolve(log))
                        .only()
                        .path("state")
                        .asText())
                .isEqualTo("ended");
    }

    private static void check(Path log) throws IOException {
        JsonNode expected =
                Json.parse(Files.readAllBytes(Profiles.corpus().resolve("expected/" + log.getFileName() + ".json")));
        JsonNode app = Profiles.of(log).only();

        assertThat(app.path("appId").asText()).isEqualTo(expected.path("appId").asText());
        assertThat(app.path("sparkVersion").textValue())
                .isEqualTo(expected.path("sparkVersion").textValue());
        assertThat(app.at("/gpu/semaphoreWaitMs").asLong())
                .isEqualTo(expected.path("gpuSemaphoreWaitMs").asLong());
        List<JsonNode> stages = app.path("stages")
                .valueStream()
                .filter(stage -> Stream.of("Complete", "Failed", "Killed")
                        .anyMatch(end -> stage.path("num" + end + "Tasks").asLong() > 0))
                .toList();
        assertThat(stages).hasSize(expected.path("stages").size());
        for (int index = 0; index < stages.size(); index++) {
            JsonNode stage = stages.get(index);
            expected.path("stages")
                    .get(index)
                    .forEachEntry(
                            (figure, value) -> assertThat(stage.path(figure).asText())
                                    .as(figure + " of stage " + stage.path("stageId"))
                                    .isEqualTo(value.asText()));
        }
        assertThat(Pages.app(Frame.FILE, new AppPage(Json.read(Json.bytes(app), AppDetail.class), List.of())))
                .contains(app.path("appId").asText())
                .doesNotContain("NaN", "Infinity");
        assertThat(app.path("findings").findValuesAsText("severity")).doesNotContain("critical");
        if (app.at("/jobCounts/failed").asInt() == 0) {
            assertThat(app.path("outcome").asText()).isEqualTo("unknown");
        }
        if (log.toString().matches(".*(malformed|truncated).*")) {
            assertThat(app.path("complete").asBoolean()).isFalse();
        }
    }
}
