package io.embertap.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.api.Json;
import io.embertap.harness.Children;
import io.embertap.startup.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The Compose file's settings, given to real programs. No container runs, so its hosts and ports are moved to loopback. */
class ComposeIT {
    @RegisterExtension
    final Bench bench = new Bench();

    private final Map<String, Integer> ports = new HashMap<>();

    @Test
    void itIsValidAndKeepsToLoopback() throws Exception {
        JsonNode services = services();
        assertThat(services.fieldNames())
                .toIterable()
                .containsExactlyInAnyOrder(
                        "kafka", "login", "embertap", "prometheus", "alertmanager", "grafana", "examples");
        assertThat(services.findParents("published"))
                .hasSize(5)
                .allMatch(port -> port.path("host_ip").asText().equals("127.0.0.1"));
        assertThat(services.findParents("source"))
                .filteredOn(volume -> volume.path("type").asText().equals("bind"))
                .isNotEmpty()
                .allSatisfy(volume ->
                        assertThat(Path.of(volume.path("source").asText())).isNotEmptyDirectory());
        assertThat(services.at("/alertmanager/working_dir"))
                .as("where it finds secrets/")
                .isEqualTo(services.at("/alertmanager/volumes/0/target"));
        assertThat(services.path("grafana").findValuesAsText("target")).contains("/etc/grafana/dashboards");
        assertThat(bench.read("grafana/provisioning/dashboards/embertap.yml"))
                .contains("path: /etc/grafana/dashboards\n");
    }

    @Tag("full")
    @Test
    void theExamplesRaiseAlertsThatPageNobody() throws Exception {
        JsonNode services = services();
        startKafka(services.path("kafka"));

        StandInContainer container = new StandInContainer(bench, "service");
        assertThat(container.user).matches("[1-9]\\d*:\\d+");
        Map<String, String> environment = environment(services.path("embertap"));
        environment.put("EMBERTAP_HTTP_PORT", moved("localhost:8470").replaceAll(".*:", ""));
        Path token = makeToken(services);
        environment.put("EMBERTAP_HTTP_TOKEN_FILE", token.toString());
        RunningService service = RunningService.start(bench.children, container.run(List.of(), environment));
        awaitHealthy(services.path("embertap"));
        assertThat(Http.get(service.url + "/metrics", null).statusCode()).isEqualTo(401);
        service.token = Files.readString(token);
        Monitoring monitoring = new Monitoring(bench, service.url);
        Files.writeString(monitoring.files.resolve("token"), service.token);
        monitoring.start(flags(services.path("prometheus")), flags(services.path("alertmanager")));
        JsonNode examples = services.path("examples");
        Children.Child jobs = bench.children.start(
                "examples",
                new StandInContainer(bench, examples.at("/build/target").asText())
                        .run(words(examples.path("command")), Map.of()));

        await().atMost(Duration.ofMinutes(6))
                .pollInterval(Duration.ofSeconds(2))
                .untilAsserted(
                        () -> assertThat(Http.json(monitoring.alertmanager + "/api/v2/alerts?receiver=would-page")
                                        .findValuesAsText("alertname"))
                                .containsExactlyInAnyOrder("SparkShuffleCorruption", "SparkSchedulingDeadlock"));
        for (String link : Http.json(monitoring.alertmanager + "/api/v2/alerts").findValuesAsText("finding_url")) {
            assertThat(Http.text(link, service.token)).contains("What to do");
        }
        jobs.finish(Bench.JOB_LIMIT);
        assertThat(service.ended("nightly-orders").at("/jobCounts/succeeded").asInt())
                .isEqualTo(1);
        assertThat(service.ended("daily-visits").path("recommendations")).isNotEmpty();
        service.awaitFinding("demo", "scheduling_deadlock", "state", "resolved");
        assertThat(service.findings("demo"))
                .filteredOn(finding -> !finding.path("severity").asText().equals("info"))
                .extracting(finding -> finding.path("type").asText())
                .containsExactlyInAnyOrder("scheduling_deadlock", "shuffle_corruption", "run_failed");
    }

    @Test
    void itMakesOneTokenForTheServiceAndPrometheus() throws Exception {
        JsonNode services = services();

        String first = Files.readString(makeToken(services));

        assertThat(makeToken(services)).content().matches("\\p{XDigit}{48}").isEqualTo(first);
        assertThat(services.at("/embertap/environment/EMBERTAP_HTTP_TOKEN_FILE").asText())
                .isEqualTo(Monitoring.TOKEN_FILE);
        assertThat(bench.read("prometheus/prometheus.yml")).contains(Monitoring.TOKEN_FILE);
        for (String service : List.of("login", "embertap", "prometheus")) {
            assertThat(services.path(service).path("volumes"))
                    .anyMatch(volume -> volume.path("source").asText().equals("login")
                            && Monitoring.TOKEN_FILE.startsWith(
                                    volume.path("target").asText()));
        }
    }

    private Path makeToken(JsonNode services) throws IOException, InterruptedException {
        Path token = bench.directory.resolve("token");
        bench.exec(
                "sh", "-c", services.at("/login/command/0").asText().replace(Monitoring.TOKEN_FILE, token.toString()));
        return token;
    }

    private JsonNode services() throws IOException, InterruptedException {
        return Json.parse(bench.exec("docker-compose", "--profile", "examples", "config", "--format", "json")
                        .getBytes(UTF_8))
                .path("services");
    }

    /** As Kafka's image does, with its own class that turns variables into settings. */
    private void startKafka(JsonNode kafka) throws IOException, InterruptedException {
        Path settings = Files.createDirectory(bench.directory.resolve("kafka"));
        String empty = Files.createDirectory(settings.resolve("empty")).toString();
        Path defaults = Files.createDirectory(settings.resolve("defaults"));
        Files.writeString(defaults.resolve("server.properties"), "");
        ProcessBuilder setup = java(
                "kafka.docker.KafkaDockerWrapper",
                "setup",
                "--default-configs-dir",
                defaults.toString(),
                "--mounted-configs-dir",
                empty,
                "--final-configs-dir",
                settings.toString());
        setup.environment().putAll(environment(kafka));
        setup.environment().put("KAFKA_LOG_DIRS", settings.resolve("data").toString());
        setup.environment().put("CLUSTER_ID", Uuid.randomUuid().toString());
        bench.children.start("kafka-setup", setup).finish(Bench.JOB_LIMIT);
        bench.children.start(
                "kafka",
                java("kafka.Kafka", settings.resolve("server.properties").toString()));
        awaitHealthy(kafka);
    }

    private ProcessBuilder java(String... arguments) {
        ProcessBuilder java = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-cp",
                bench.project.root() + "/streams-app/target/lib/*");
        java.command().addAll(List.of(arguments));
        return java;
    }

    private void awaitHealthy(JsonNode service) {
        List<String> test = words(service.at("/healthcheck/test"));
        await().atMost(RunningService.PATIENCE)
                .pollInterval(Duration.ofSeconds(1))
                .ignoreExceptions()
                .untilAsserted(() ->
                        bench.exec(test.get(1), test.subList(2, test.size()).toArray(String[]::new)));
    }

    private Map<String, String> environment(JsonNode service) {
        Map<String, String> variables = new HashMap<>();
        service.path("environment")
                .properties()
                .forEach(variable -> variables.put(
                        variable.getKey(), moved(variable.getValue().asText())));
        return variables;
    }

    /** Paths become relative to where {@link Monitoring} keeps its files. */
    private static List<String> flags(JsonNode service) {
        return service.path("command")
                .valueStream()
                .map(flag -> flag.asText().replaceFirst("=/(etc/embertap/)?", "="))
                .toList();
    }

    private List<String> words(JsonNode list) {
        return list.valueStream().map(word -> moved(word.asText())).toList();
    }

    private String moved(String text) {
        return Pattern.compile("(?:kafka|localhost|0\\.0\\.0\\.0)([:/])(\\d+)")
                .matcher(text)
                .replaceAll(address -> "127.0.0.1$1" + ports.computeIfAbsent(address.group(2), port -> Ports.free()));
    }
}
