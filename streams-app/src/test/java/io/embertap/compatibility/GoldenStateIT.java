package io.embertap.compatibility;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.api.Json;
import io.embertap.config.RawSettings;
import io.embertap.config.ServiceSettings;
import io.embertap.service.Service;
import io.embertap.startup.Ports;
import io.embertap.testing.Scrape;
import io.embertap.testing.TestKafka;
import io.embertap.topology.Topics;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The service on a real broker that holds what format version 1 stored. It keeps both promises to a release's users. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class GoldenStateIT {
    @RegisterExtension
    static final TestKafka KAFKA = new TestKafka();

    private static final Path PINNED = Path.of("src/test/resources/public-surface.txt");
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final RawSettings SETTINGS = new RawSettings();

    private static Service service;

    @BeforeAll
    static void startOnTheGoldenState(@TempDir Path data) throws Exception {
        try (Admin admin = Admin.create(client())) {
            admin.createTopics(new Topics("embertap")
                            .all(1).stream()
                                    .map(topic -> new NewTopic(topic.name(), 1, (short) 1).configs(topic.settings()))
                                    .toList())
                    .all()
                    .get();
        }
        Golden.publish("state.jsonl", KAFKA.bootstrapServers());
        Files.copy(Golden.V1.resolve("embertap.properties"), data.resolve("embertap.properties"));
        Map.of(
                        "kafka.bootstrap.servers",
                        KAFKA.bootstrapServers(),
                        "http.port",
                        "0",
                        "data.dir",
                        data.toString(),
                        // Nothing listens there. These two make their families of settings and series show.
                        "clusters.NAME.standalone.url",
                        Ports.LOOPBACK + ":" + Ports.free(),
                        "links.NAME.url",
                        "https://example.com/{appId}")
                .forEach((key, value) -> SETTINGS.set(key, value, "the test"));
        service = Service.start(ServiceSettings.from(SETTINGS, false));
        await().atMost(PATIENCE).until(() -> service.processing().trouble().isEmpty());
    }

    @AfterAll
    static void stop() {
        service.close();
    }

    @Test
    @Order(1)
    void everyRunIsShownAsItWas() throws Exception {
        for (JsonNode shown : Golden.lines("shown.jsonl")) {
            Golden.assertKept(
                    shown,
                    json("/api/v1/apps/" + shown.get("runId").asText()),
                    shown.get("appId").asText());
        }
    }

    @Test
    @Order(1)
    void everyStoredRunIsBookedWithWhatItsTimelineHeld() throws Exception {
        double heldMs = 0;
        for (JsonNode shown : Golden.lines("shown.jsonl")) {
            heldMs += shown.path("state").asText().equals("running")
                    ? 0
                    : shown.at("/timeline/steps")
                            .valueStream()
                            .mapToLong(step -> step.path("coreTimeMs").asLong())
                            .sum();
        }
        double coreHours = heldMs / 3_600_000;
        assertThat(coreHours).isPositive();
        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(
                                json("/api/v1/costs").at("/total/coreHours").asDouble())
                        .isEqualTo(coreHours));
    }

    @Test
    @Order(2)
    void thePublicSurfaceIsAsPinned() throws Exception {
        Surface surface = new Surface().addDeclared();
        JsonNode apps = json("/api/v1/apps");
        JsonNode findings = json("/api/v1/findings");
        surface.addJson("json apps", json("/api/v1/apps?limit=1"));
        surface.addJson("json apps", apps);
        surface.addJson("json findings", findings);
        for (String runId : apps.path("apps").findValuesAsText("runId")) {
            surface.addJson("json app", json("/api/v1/apps/" + runId));
        }
        surface.addDescribed(json("/api/v1/openapi.json"));
        surface.addSeries(get("/metrics"));
        for (String route : List.of(
                "/healthz",
                "/readyz",
                "/metrics",
                "/",
                "/apps/{app}",
                "/findings/{finding}",
                "/runbooks/driver_lost.md",
                "/api/v1/apps?cluster=prod&state=lost&limit=1&cursor=",
                "/api/v1/apps/{app}",
                "/api/v1/apps/{app}/flames/0",
                "/api/v1/findings?cluster=prod&state=firing&type=driver_lost",
                "/api/v1/findings/{finding}",
                "/findings",
                "/workloads",
                "/workloads/{app}",
                "/costs",
                "/compare?a={app}&b={app}",
                "/apps/{app}/profile.html",
                "/api/v1/apps?workload=x&label=team=ads&sort=cost",
                "/api/v1/workloads",
                "/api/v1/workloads/{app}",
                "/api/v1/costs?by=label.team&from=0&to=1",
                "/api/v1/costs.csv",
                "/api/v1/tuning?workload=x",
                "/api/v1/compare?a={app}&b={app}",
                "/api/v1/openapi.json")) {
            get(route.replace("{app}", "train")
                    .replace("{finding}", findings.at("/findings/0/id").asText()));
            surface.add("route", Stream.of(route));
        }

        Path found = Files.writeString(Path.of("target/public-surface.txt"), surface.text());
        Surface pinned = Surface.parse(Files.readString(PINNED));
        assertThat(pinned.without(surface))
                .as("gone, which breaks a release's programs or stored data")
                .isEmpty();
        assertThat(surface.without(pinned))
                .as("new: to pin them, copy %s to %s", found, PINNED)
                .isEmpty();
    }

    @Test
    @Order(3)
    void theRunThatWasGoingGoesOnWithItsFindingsAndCountsNothingTwice() throws Exception {
        List<String> ids = json("/api/v1/apps/train").path("findings").findValuesAsText("id");

        Golden.publish("events.jsonl", KAFKA.bootstrapServers());
        Golden.publish("later-events.jsonl", KAFKA.bootstrapServers());

        await().atMost(PATIENCE)
                .until(() -> json("/api/v1/apps?state=ended")
                        .findValuesAsText("appId")
                        .contains("train"));
        JsonNode app = json("/api/v1/apps/train");
        assertThat(app.at("/totals/numCompleteTasks").asInt()).isEqualTo(7);
        assertThat(app.at("/stages/1/executorRunTime").asInt()).isEqualTo(300 + 301 + 500 + 501 + 502);
        assertThat(app.at("/stages/1/quantiles/executorRunTime/p25").asInt()).isEqualTo(301);
        assertThat(app.path("complete").asBoolean()).isTrue();
        assertThat(app.path("findings").findValuesAsText("id"))
                .containsExactlyInAnyOrderElementsOf(ids)
                .hasSizeGreaterThan(2);
        assertThat(Scrape.samples(get("/metrics")))
                .containsEntry("embertap_errors_total", 0.0)
                .containsEntry("embertap_dead_letters_total{reason=\"unprocessable\"}", 0.0)
                .containsEntry("embertap_batches_total", (double)
                        Golden.records("later-events.jsonl").size());
    }

    private static Map<String, Object> client() {
        return Map.of("bootstrap.servers", KAFKA.bootstrapServers());
    }

    private static JsonNode json(String route) throws IOException, InterruptedException {
        return Json.parse(get(route).getBytes(UTF_8));
    }

    private static String get(String route) throws IOException, InterruptedException {
        HttpResponse<String> response = HTTP.send(
                HttpRequest.newBuilder(URI.create(service.url() + route)).build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(route + ": " + response.body()).isEqualTo(200);
        return response.body();
    }
}
