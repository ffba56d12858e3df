package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.Children;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The service's sums against those that were computed apart from it. */
class CostsIT {
    @RegisterExtension
    final Bench bench = new Bench();

    @Tag("full")
    @Test
    void thePublicLogsCountOnceThroughAKillAndASecondReplay() throws Exception {
        List<String[]> logs = Files.readAllLines(bench.script("public-log-costs.txt")).stream()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.split(" "))
                .toList();
        // Runs expire at once, so that only the ledger can know the second replay.
        String[] options = {"--set", "retention.runs=1s"};
        RunningService first = bench.ownService(options);
        Children.Child replay = bench.children.start(
                "replay",
                RunningService.command(
                        "replay",
                        "--bootstrap-servers",
                        first.kafka,
                        PublicLogs.path("").toString()));
        PublicLogs.awaitBooked(first, 3);
        first.child.kill();
        replay.kill();

        RunningService service = bench.ownService(options);
        for (int round = 0; round < 2; round++) {
            await().atMost(RunningService.PATIENCE)
                    .until(() -> service.json("/api/v1/apps?state=ended")
                                    .path("total")
                                    .asInt()
                            == 0);
            PublicLogs.replay(bench, service, "");
            PublicLogs.awaitBooked(service, (int) distinct(logs).count());
            await().atMost(RunningService.PATIENCE)
                    .during(Duration.ofSeconds(5))
                    .untilAsserted(() -> {
                        JsonNode total =
                                service.json("/api/v1/costs?by=cluster").path("total");
                        assertThat(Stream.of("/coreHours", "/used/coreHours", "/gpuHours")
                                        .map(figure -> Math.round(
                                                3.6e6 * total.at(figure).asDouble())))
                                .containsExactly(sum(logs, 1), sum(logs, 2), sum(logs, 3));
                        assertThat(total.path("runs").asInt())
                                .isEqualTo((int) distinct(logs).count());
                    });
        }
    }

    private static long sum(List<String[]> logs, int column) {
        return distinct(logs).mapToLong(log -> Long.parseLong(log[column])).sum();
    }

    /** One app is there twice, in two layouts. */
    private static Stream<String[]> distinct(List<String[]> logs) {
        return logs.stream().filter(log -> !log[0].equals("db_sim_eventlog"));
    }
}
