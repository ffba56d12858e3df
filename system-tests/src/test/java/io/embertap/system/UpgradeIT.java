package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.compatibility.Golden;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Today's service on a whole data directory of format version 1, ten minutes after that was written. */
@Tag("full")
@Tag("ci")
class UpgradeIT {
    private static final String LATER = "data-directory-later-events.jsonl";

    @RegisterExtension
    final Bench bench = new Bench();

    @Test
    void itHasEveryRunAndFindingAndJudgesALaterRunByItsHistories() throws Exception {
        Path data = Files.createDirectory(bench.directory.resolve("data"));
        bench.exec(
                "tar",
                "-xzf",
                Golden.V1.resolve("data-directory.tar.gz").toAbsolutePath().toString(),
                "-C",
                data.toString());
        List<JsonNode> runs = Golden.lines("data-directory-shown.jsonl");
        ProcessBuilder serve =
                RunningService.command("serve", "--http-port", "0", "--kafka-port", "0", "--data-dir", data.toString());
        Instant written = Instant.ofEpochMilli(runs.get(0).get("heardAt").asLong());

        RunningService service = RunningService.start(
                bench.children,
                Programs.withClockAhead(
                        serve, Duration.between(Instant.now(), written).plusMinutes(10)));

        assertThat(service.json("/api/v1/apps").get("apps")).hasSameSizeAs(runs);
        for (JsonNode run : runs) {
            Golden.assertKept(
                    run,
                    service.json("/api/v1/apps/" + run.get("runId").asText()),
                    run.get("name").asText());
        }
        assertThat(service.findings("prod"))
                .extracting(finding -> finding.get("type").asText())
                .containsExactlyInAnyOrder("shuffle_corruption", "result_divergence");

        Golden.publish(LATER, service.kafka);

        JsonNode regression = service.awaitFinding("prod", "run_regression", "state", "firing");
        assertThat(regression.at("/evidence/earlierRuns").asInt()).isEqualTo(3);
        String later = "/api/v1/apps/" + Golden.records(LATER).get(0).key();
        await().atMost(RunningService.PATIENCE)
                .until(() -> service.json(later).at("/resultChecks/verified").asInt() == 1);
        assertThat(service.json(later).get("complete").asBoolean()).isTrue();
        assertThat(service.metric("embertap_errors_total")).isZero();
    }
}
