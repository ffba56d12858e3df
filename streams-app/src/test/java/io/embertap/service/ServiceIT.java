package io.embertap.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.api.Json;
import io.embertap.broker.EmbeddedBroker;
import io.embertap.config.RawSettings;
import io.embertap.config.ServiceSettings;
import io.embertap.config.SettingException;
import io.embertap.protocol.RunKey;
import io.embertap.protocol.SqlStart;
import io.embertap.startup.SetupException;
import io.embertap.testing.FakeDriver;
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
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.server.policy.CreateTopicPolicy;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The whole service on a real broker. Each test has a topic prefix of its own, and so they show that prefixes share one. */
class ServiceIT {
    @RegisterExtension
    static final TestKafka KAFKA = new TestKafka();

    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    @TempDir
    Path directory;

    private final String prefix = "t" + UUID.randomUUID();
    private final List<Service> services = new ArrayList<>();
    private final Map<String, Object> client = Map.of("bootstrap.servers", KAFKA.bootstrapServers());
    private final Admin admin = Admin.create(client);
    private final Producer<String, byte[]> producer =
            new KafkaProducer<>(client, new StringSerializer(), new ByteArraySerializer());

    @AfterEach
    void stop() {
        services.forEach(Service::close);
        producer.close();
        admin.close();
    }

    @Test
    void servesAndPagesWhatDriversSend() throws Exception {
        Service service = start("a");
        send("junk", "junk".getBytes(UTF_8));
        for (int app = 1; app <= 5; app++) {
            runApp(app);
        }
        driver(6).start(Map.of()).shuffle(0, 41);
        await().atMost(PATIENCE)
                .until(() -> service.fleet().apps().all(app -> true).size() == 6
                        && service.fleet().findings().all(any -> true).size() == 1);

        JsonNode first = json(service, "/api/v1/apps?limit=4");
        JsonNode second = json(
                service,
                "/api/v1/apps?limit=4&cursor=" + first.path("nextCursor").asText());
        assertThat(first.findValuesAsText("appId")).containsExactly("app-6", "app-5", "app-4", "app-3");
        assertThat(second.findValuesAsText("appId")).containsExactly("app-2", "app-1");
        assertThat(second.has("nextCursor")).isFalse();
        assertThat(json(service, "/api/v1/apps?state=running").findValuesAsText("appId"))
                .containsExactly("app-6");
        assertThat(json(service, "/api/v1/apps/app-6").at("/findings/0"))
                .isEqualTo(json(service, "/api/v1/findings").at("/findings/0"));
        assertThat(json(service, "/api/v1/findings?state=resolved").path("findings"))
                .isEmpty();

        assertThat(get(service, "/healthz").statusCode()).isEqualTo(200);
        assertThat(get(service, "/readyz").statusCode()).isEqualTo(200);
        assertThat(get(service, "/api/v1/apps/absent").statusCode()).isEqualTo(404);
        for (String query : List.of("limit=0", "limit=1001", "limit=x", "cursor=x", "state=x")) {
            HttpResponse<String> refusal = get(service, "/api/v1/apps?" + query);
            assertThat(refusal.statusCode()).isEqualTo(400);
            assertThat(refusal.body())
                    .startsWith("{\"error\":\"" + query.substring(0, query.indexOf('=')) + " must be");
        }
        assertThat(Scrape.samples(get(service, "/metrics").body()))
                .containsEntry("embertap_ready", 1.0)
                .containsEntry("embertap_dead_letters_total{reason=\"unreadable\"}", 1.0)
                .containsEntry("embertap_findings{severity=\"critical\",type=\"shuffle_corruption\"}", 1.0)
                .containsKey("embertap_lag_seconds");
    }

    @Test
    void onlyTheProbesAnswerWithoutTheToken() throws Exception {
        Service service = start("a");
        Map<String, Integer> statuses = new HashMap<>();
        for (String route : List.of(
                "/healthz",
                "/readyz",
                "/",
                "/metrics",
                "/api/v1/apps",
                "/apps/x",
                "/findings/x",
                "/runbooks/driver_lost.md",
                "/healthz/../metrics")) {
            statuses.put(
                    route,
                    HTTP.send(
                                    HttpRequest.newBuilder(URI.create(service.url() + route))
                                            .build(),
                                    HttpResponse.BodyHandlers.discarding())
                            .statusCode());
        }
        assertThat(statuses)
                .allSatisfy((route, status) -> assertThat(status).as(route).isEqualTo(route.endsWith("z") ? 200 : 401));
        assertThat(get(service, "/absent").body()).contains("Not found");
        assertThat(get(service, "/api/v1/findings/absent").statusCode()).isEqualTo(404);
    }

    @Test
    void beyondLoopbackItDoesNotStartWithoutALogin() {
        RawSettings open = new RawSettings().set("http.host", "0.0.0.0", "the test");

        assertThatThrownBy(() -> Service.start(ServiceSettings.from(open, false)))
                .isInstanceOf(SettingException.class)
                .hasMessageContaining("http.login=none");
    }

    @Test
    void itsDataIsItsOwnersAloneButAnotherDirectoryIsLeftAsItIs() throws Exception {
        Path own = Files.createDirectories(directory.resolve("own/state")).getParent();
        Path shared = Files.createDirectories(directory.resolve("shared/other")).getParent();
        Files.setPosixFilePermissions(shared, PosixFilePermissions.fromString("rwxr-xr-x"));

        DataDirectory.open(own).close();
        DataDirectory.open(shared).close();

        for (Path path : List.of(own, own.resolve("state"), shared.resolve("state"), shared.resolve("kafka"))) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                    .isEqualTo("rwx------");
        }
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(shared)))
                .isEqualTo("rwxr-xr-x");
    }

    @Test
    void itIsNoLongerHealthyOnceAVitalThreadHasDied() throws Exception {
        Service service = start("a");

        Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("embertap-fleet"))
                .forEach(Thread::interrupt);

        await().atMost(PATIENCE).until(() -> get(service, "/healthz").statusCode() == 503);
    }

    /** As MSK's Serverless and Express brokers do. */
    public static final class NoSegmentSizes implements CreateTopicPolicy {
        @Override
        public void validate(RequestMetadata topic) {
            if (!topic.topic().startsWith("__") && topic.configs().containsKey("segment.bytes")) {
                throw new PolicyViolationException("segment.bytes cannot be set");
            }
        }

        @Override
        public void configure(Map<String, ?> settings) {}

        @Override
        public void close() {}
    }

    @Test
    void itMakesItsTopicsOnABrokerThatKeepsSegmentSizesToItself() throws Exception {
        try (EmbeddedBroker managed = EmbeddedBroker.start(
                        directory.resolve("managed"),
                        0,
                        Map.of("create.topic.policy.class.name", NoSegmentSizes.class.getName()));
                Service service = start("a", managed.bootstrapServers())) {
            assertThat(get(service, "/readyz").statusCode()).isEqualTo(200);
        }
    }

    @Test
    void anyReplicaAnswersAndTheSurvivorTakesOver() throws Exception {
        Service first = start("a");
        Service second = start("b");
        for (int app = 1; app <= 12; app++) {
            runApp(app);
        }

        assertEveryApp(first, 12);
        assertEveryApp(second, 12);
        assertThat(second.fleet().apps().all(app -> true))
                .extracting(app -> second.processing()
                        .lookUp(app.runId(), profile -> profile)
                        .getClass()
                        .getSimpleName())
                .contains("Here", "Elsewhere");
        for (int app = 1; app <= 12; app++) {
            assertThat(json(second, "/api/v1/apps/app-" + app + "/queries/7")
                            .at("/query/description")
                            .asText())
                    .isEqualTo("query " + app);
            assertThat(json(second, "/api/v1/compare?a=app-1&b=app-" + app)
                            .at("/stages/0/b/tasks")
                            .asInt())
                    .isEqualTo(app);
        }
        for (Service replica : List.of(first, second)) {
            await().atMost(PATIENCE)
                    .until(() ->
                            json(replica, "/api/v1/costs").at("/total/runs").asInt() == 12);
        }

        first.close();
        assertEveryApp(second, 12);
    }

    @Test
    void stateComesBackFromKafkaAndCountsOnce() throws Exception {
        Service first = start("a");
        FakeDriver driver = driver(1).start(Map.of());
        driver.stage(0, 10, 100);
        await().atMost(PATIENCE).until(() -> first.fleet().find("app-1").isPresent());
        first.close();

        driver.repeatBatch();
        driver.stage(1, 5, 100);
        driver.end();
        Service second = start("an-empty-directory");

        await().atMost(PATIENCE)
                .untilAsserted(() -> assertThat(
                                json(second, "/api/v1/apps/app-1").path("state").asText())
                        .isEqualTo("ended"));
        JsonNode app = json(second, "/api/v1/apps/app-1");
        assertThat(app.at("/totals/numCompleteTasks").asInt()).isEqualTo(15);
        assertThat(app.path("complete").asBoolean()).isTrue();
    }

    @Test
    void makesJustTheTopicsThatItPrintsAndAdoptsAnEventsTopic() throws Exception {
        admin.createTopics(List.of(new NewTopic(prefix + ".events", 3, (short) 1)))
                .all()
                .get();
        runApp(1);

        assertEveryApp(start("a"), 1);

        assertThat(admin.listTopics().names().get().stream().filter(name -> name.startsWith(prefix)))
                .containsExactlyInAnyOrderElementsOf(new Topics(prefix)
                        .all(3).stream().map(Topics.Spec::name).toList());
        ConfigResource events = new ConfigResource(ConfigResource.Type.TOPIC, prefix + ".events");
        assertThat(admin.describeConfigs(List.of(events))
                        .all()
                        .get()
                        .get(events)
                        .get("message.timestamp.type")
                        .value())
                .isEqualTo("LogAppendTime");
    }

    @Test
    void refusesAnEventsTopicWhosePartitionCountChanged() throws Exception {
        start("a").close();
        admin.createPartitions(Map.of(prefix + ".events", NewPartitions.increaseTo(5)))
                .all()
                .get();
        await().until(() -> admin.describeTopics(List.of(prefix + ".events"))
                        .allTopicNames()
                        .get()
                        .get(prefix + ".events")
                        .partitions()
                        .size()
                == 5);

        assertThatThrownBy(() -> start("a"))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("has 5 partitions, but the stored state was built on 4");
    }

    @Test
    void refusesAnEventsTopicThatWasToldToUseProducersClocks() throws Exception {
        admin.createTopics(List.of(new NewTopic(prefix + ".events", 1, (short) 1)
                        .configs(Map.of("message.timestamp.type", "CreateTime"))))
                .all()
                .get();

        assertThatThrownBy(() -> start("a"))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("needs LogAppendTime");
    }

    private Service start(String replica) throws InterruptedException {
        return start(replica, KAFKA.bootstrapServers());
    }

    private Service start(String replica, String kafka) throws InterruptedException {
        RawSettings raw = new RawSettings();
        Map.of(
                        "kafka.bootstrap.servers",
                        kafka,
                        "topic.prefix",
                        prefix,
                        "topic.partitions",
                        "4",
                        "http.token",
                        "sesame",
                        "http.port",
                        "0",
                        "data.dir",
                        directory.resolve(replica).toString())
                .forEach((key, value) -> raw.set(key, value, "the test"));
        Service service = Service.start(ServiceSettings.from(raw, false));
        services.add(service);
        await().atMost(PATIENCE).until(() -> service.processing().trouble().isEmpty());
        return service;
    }

    private FakeDriver driver(int number) {
        return new FakeDriver(RunKey.of("prod", "app-" + number, null, number), System::currentTimeMillis, this::send);
    }

    private void runApp(int number) {
        FakeDriver driver = driver(number).start(Map.of());
        SqlStart query = new SqlStart();
        query.sqlId = 7;
        query.description = "query " + number;
        driver.send(query);
        driver.stage(0, number, 100);
        driver.end();
    }

    private void send(String key, byte[] value) {
        assertThat(producer.send(new ProducerRecord<>(prefix + ".events", key, value)))
                .succeedsWithin(PATIENCE);
    }

    private static void assertEveryApp(Service service, int apps) {
        await().atMost(PATIENCE).untilAsserted(() -> {
            for (int app = 1; app <= apps; app++) {
                assertThat(json(service, "/api/v1/apps/app-" + app)
                                .at("/stages/0/numCompleteTasks")
                                .asInt())
                        .isEqualTo(app);
            }
        });
    }

    private static JsonNode json(Service service, String route) throws IOException, InterruptedException {
        HttpResponse<String> response = get(service, route);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return Json.parse(response.body().getBytes(UTF_8));
    }

    private static HttpResponse<String> get(Service service, String route) throws IOException, InterruptedException {
        return HTTP.send(
                HttpRequest.newBuilder(URI.create(service.url() + route))
                        .header("Authorization", "Bearer sesame")
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
