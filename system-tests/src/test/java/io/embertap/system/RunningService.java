package io.embertap.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.api.Json;
import io.embertap.harness.Children;
import io.embertap.harness.Project;
import io.embertap.protocol.BatchCodec;
import io.embertap.protocol.Event;
import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.InvalidBatchException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** {@code bin/embertap serve} in a process of its own, as seen through its routes. */
final class RunningService {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final Pattern READY = Pattern.compile("ready at \\S+(:\\d+), reading from Kafka at (\\S+)");

    final Children.Child child;
    final String url;
    final String kafka;
    String token;

    private RunningService(Children.Child child, String url, String kafka) {
        this.child = child;
        this.url = url;
        this.kafka = kafka;
    }

    static ProcessBuilder command(String... arguments) {
        List<String> command = new ArrayList<>(
                List.of(Project.located().root().resolve("bin/embertap").toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -Xmx1g");
        // Under this locale Java 17's default charset is ASCII, which nothing may depend on.
        builder.environment().put("LC_ALL", "C");
        return builder;
    }

    static RunningService start(Children children, Path data, String... options) throws IOException {
        ProcessBuilder serve =
                command("serve", "--http-port", "0", "--data-dir", data.toString(), "--set", "broker.port=0");
        serve.command().addAll(List.of(options));
        return start(children, serve);
    }

    static RunningService start(Children children, ProcessBuilder serve) throws IOException {
        Children.Child child = children.start("serve", serve);
        await().atMost(PATIENCE)
                .until(() ->
                        READY.matcher(child.output()).find() || !child.process().isAlive());
        Matcher ready = READY.matcher(child.output());
        assertThat(ready.find()).as(child.log()).isTrue();
        return new RunningService(child, "http://127.0.0.1" + ready.group(1), ready.group(2));
    }

    String text(String route) throws IOException, InterruptedException {
        return Http.text(url + route, token);
    }

    JsonNode json(String route) throws IOException, InterruptedException {
        return Json.parse(text(route).getBytes(UTF_8));
    }

    double metric(String name) throws IOException, InterruptedException {
        Matcher sample = Pattern.compile("(?m)^" + name + " (.*)").matcher(text("/metrics"));
        assertThat(sample.find()).as(name).isTrue();
        return Double.parseDouble(sample.group(1));
    }

    List<JsonNode> apps(String name) throws IOException, InterruptedException {
        return json("/api/v1/apps?limit=1000")
                .path("apps")
                .valueStream()
                .filter(app -> app.path("name").asText().equals(name))
                .toList();
    }

    /** Waits for the app of this name to end and have its outcome, and returns it in full. */
    JsonNode ended(String name) throws IOException, InterruptedException {
        List<JsonNode> apps = await(name + " to end")
                .atMost(PATIENCE)
                .until(
                        () -> apps(name),
                        found -> found.size() == 1
                                && found.get(0).path("state").asText().equals("ended")
                                && found.get(0).has("outcome"));
        return json("/api/v1/apps/" + apps.get(0).path("runId").asText());
    }

    List<JsonNode> findings(String cluster) throws IOException, InterruptedException {
        return json("/api/v1/findings?cluster=" + cluster)
                .path("findings")
                .valueStream()
                .toList();
    }

    List<String> findingTypes(String cluster) throws IOException, InterruptedException {
        return findings(cluster).stream()
                .map(finding -> finding.path("type").asText())
                .toList();
    }

    JsonNode awaitFinding(String cluster, String type, String field, String value) {
        return await(type + " with " + field + " " + value)
                .atMost(PATIENCE)
                .until(
                        () -> findings(cluster).stream()
                                .filter(finding -> finding.path("type").asText().equals(type)
                                        && finding.path(field).asText().equals(value))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    /** Comparisons come back after their run's end, so this waits until so many queries have an outcome. */
    JsonNode compared(String name, int queries) throws IOException, InterruptedException {
        String route = "/api/v1/apps/" + ended(name).path("runId").asText();
        return await(queries + " outcomes")
                .atMost(PATIENCE)
                .until(
                        () -> json(route).path("resultChecks"),
                        checks -> checks.path("verified").asInt()
                                        + checks.path("mismatched").asInt()
                                        + checks.path("unchecked")
                                                .valueStream()
                                                .mapToInt(JsonNode::asInt)
                                                .sum()
                                >= queries);
    }

    /** All that the API, the pages and the metrics say while this app is there. */
    String everyRoute(JsonNode app) throws IOException, InterruptedException {
        String runId = app.path("runId").asText();
        List<String> routes = new ArrayList<>(List.of(
                "/", "/metrics", "/api/v1/apps", "/api/v1/findings", "/api/v1/apps/" + runId, "/apps/" + runId));
        routes.addAll(List.of(
                "/findings",
                "/workloads",
                "/costs",
                "/api/v1/costs.csv",
                "/apps/" + runId + "/profile.html",
                "/compare?a=" + runId + "&b=" + runId));
        app.path("sqlExecutions").forEach(query -> routes.add("/apps/" + runId + "/queries/" + query.path("sqlId")));
        app.path("findings")
                .forEach(finding -> routes.add("/findings/" + finding.path("id").asText()));
        StringBuilder text = new StringBuilder();
        for (String route : routes) {
            text.append(text(route));
        }
        return text.toString();
    }

    /** When a driver began to wait, as its own heartbeats in the events topic tell. */
    private long starvedSince(String runId) {
        try (KafkaConsumer<String, byte[]> events = new KafkaConsumer<>(
                Map.of("bootstrap.servers", kafka, "auto.offset.reset", "earliest"),
                new StringDeserializer(),
                new ByteArrayDeserializer())) {
            events.assign(events.partitionsFor("embertap.events").stream()
                    .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                    .toList());
            while (true) {
                for (ConsumerRecord<String, byte[]> record : events.poll(Duration.ofSeconds(1))) {
                    for (Event event :
                            record.key().equals(runId) ? BatchCodec.decode(record.value()).events : List.<Event>of()) {
                        if (event instanceof Heartbeat beat && beat.starvedMs != null) {
                            return beat.time - beat.starvedMs;
                        }
                    }
                }
            }
        } catch (InvalidBatchException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** From when the last of a finding's runs began to wait until it fired. */
    long millisToFire(JsonNode finding) {
        return finding.path("firedAt").asLong()
                - finding.path("runIds")
                        .valueStream()
                        .mapToLong(run -> starvedSince(run.asText()))
                        .max()
                        .orElseThrow();
    }

    /** Internal topics too, and uncommitted records. */
    String everyTopic() {
        StringBuilder text = new StringBuilder();
        try (KafkaConsumer<String, String> consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", kafka), new StringDeserializer(), new StringDeserializer())) {
            List<TopicPartition> partitions = consumer.listTopics().values().stream()
                    .flatMap(List::stream)
                    .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            while (partitions.stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
                consumer.poll(Duration.ofMillis(100))
                        .forEach(record -> text.append(record.key()).append(record.value()));
            }
        }
        return text.toString();
    }
}
