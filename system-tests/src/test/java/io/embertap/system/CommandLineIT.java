package io.embertap.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.Children;
import io.embertap.startup.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The launcher, as a user meets it. */
class CommandLineIT {
    @RegisterExtension
    final Bench bench = new Bench();

    @Test
    void helpAndVersionGoToStandardOutput() throws Exception {
        assertThat(run("--version").finish(Bench.JOB_LIMIT)).matches("embertap \\d+\\.\\d+\\.\\d+\\s*");
        assertThat(run("--help").finish(Bench.JOB_LIMIT)).contains("serve", "demo", "topics");
        assertThat(run("serve", "--help").finish(Bench.JOB_LIMIT)).contains("--bootstrap-servers");
    }

    @Test
    void wrongUsageExitsWith2() throws Exception {
        assertThat(run().process().waitFor()).isEqualTo(2);
        assertThat(run("serve", "--frobnicate").process().waitFor()).isEqualTo(2);
        assertRefused(serve("--set", "stal.after=1m"), 2, "Did you mean stall.after?");
        assertRefused(serve("--config", "absent.properties"), 2, "absent.properties: it does not exist");
    }

    @Test
    void aPortInUseIsNamed() throws Exception {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String port = String.valueOf(taken.getLocalPort());
            assertRefused(serve("--http-port", port), 1, port + " for HTTP");
            assertRefused(serve("--kafka-port", port), 1, port + " for Kafka");
        }
    }

    @Test
    void anUnreachableBrokerIsNamed() throws Exception {
        String address = "127.0.0.1:" + Ports.free();
        assertRefused(serve("--bootstrap-servers", address), 1, "no Kafka answers at " + address);
    }

    @Tag("full")
    @Test
    void dataSurvivesARestartAndACrash() throws Exception {
        RunningService first = bench.ownService();
        assertRefused(serve(), 1, "another Embertap is using");
        bench.run(bench.job("DamagedShuffle", first.kafka).checkingShuffles().arguments(bench.directory.toString()), 4);
        first.awaitFinding(bench.name, "shuffle_corruption", "state", "firing");
        JsonNode app = first.ended(bench.name);

        first.child.process().destroy();
        first.child.process().waitFor();
        assertThat(first.child.log()).isEmpty();
        RunningService second = bench.ownService();
        assertThat(second.ended(bench.name)).isEqualTo(app);

        second.child.kill();
        assertThat(bench.ownService().ended(bench.name)).isEqualTo(app);
    }

    @Tag("full")
    @Test
    void theDemoShowsEachProblem() throws Exception {
        assertThat(run("demo", "--exit").finish(Duration.ofMinutes(10)))
                .containsSubsequence(
                        "Nothing to report",
                        "FIRING   scheduling_deadlock (critical, confirmed)",
                        "spark-class org.apache.spark.deploy.Client kill",
                        "RESOLVED scheduling_deadlock",
                        "FIRING   shuffle_corruption",
                        "RECOMMENDATION",
                        "FIRING   run_failed",
                        "Your code: ConvertPrices.java:");
    }

    @Tag("full")
    @Test
    void aStoppedDemoLeavesNothingBehind() throws Exception {
        Path temporary = Files.createDirectory(bench.directory.resolve("tmp"));
        ProcessBuilder command = RunningService.command("demo");
        command.environment().merge("JAVA_OPTS", " -Djava.io.tmpdir=" + temporary, String::concat);
        Children.Child demo = bench.children.start("demo", command);
        // The master, the worker and both drivers.
        List<ProcessHandle> spark = await().atMost(Bench.JOB_LIMIT)
                .until(
                        () -> demo.process()
                                .descendants()
                                .filter(child ->
                                        child.info().command().orElse("").endsWith("java"))
                                .toList(),
                        all -> all.size() >= 4);

        demo.process().destroy();
        demo.process().waitFor();

        await().until(() ->
                spark.stream().noneMatch(child -> child.info().command().isPresent()));
        assertThat(temporary).isEmptyDirectory();
        assertThat(demo.log()).isEmpty();
    }

    private Children.Child run(String... arguments) throws IOException {
        return bench.children.start("embertap", RunningService.command(arguments));
    }

    private Children.Child serve(String... options) throws IOException {
        ProcessBuilder command = RunningService.command(
                "serve",
                "--set",
                "http.port=0",
                "--set",
                "broker.port=0",
                "--data-dir",
                bench.directory.resolve("data").toString());
        command.command().addAll(List.of(options));
        return bench.children.start("embertap", command);
    }

    private static void assertRefused(Children.Child child, int exitCode, String message) throws Exception {
        assertThat(child.process().waitFor(1, TimeUnit.MINUTES)).isTrue();
        assertThat(child.log()).hasLineCount(1).startsWith("embertap: ").contains(message);
        assertThat(child.process().exitValue()).isEqualTo(exitCode);
        assertThat(child.output()).isEmpty();
    }

    @Test
    void aForeignHostHeaderIsRefused() throws Exception {
        int port = URI.create(bench.service().url).getPort();
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream()
                    .write("GET /api/v1/apps HTTP/1.1\r\nHost: other.example\r\nConnection: close\r\n\r\n"
                            .getBytes(UTF_8));

            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 403")
                    .contains("http.public.url");
        }
    }

    @Tag("full")
    @Test
    void aServiceThatRunsOutOfMemoryExits() throws Exception {
        ProcessBuilder serve = RunningService.command(
                "serve",
                "--http-port",
                "0",
                "--kafka-port",
                "0",
                "--data-dir",
                bench.directory.resolve("data").toString());
        serve.environment().put("JAVA_OPTS", "-Xmx200m");
        RunningService service = RunningService.start(bench.children, serve);

        try (KafkaProducer<byte[], byte[]> producer = new KafkaProducer<>(
                Map.of(
                        "bootstrap.servers",
                        service.kafka,
                        "compression.type",
                        "zstd",
                        "max.request.size",
                        1 << 29,
                        "buffer.memory",
                        1L << 30,
                        "acks",
                        "0"),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
            producer.send(new ProducerRecord<>("embertap.events", new byte[250 << 20]))
                    .get();
        }

        assertThat(service.child.process().onExit()).succeedsWithin(RunningService.PATIENCE);
        assertThat(service.child.process().exitValue()).isNotZero();
        assertThat(service.child.log()).contains("OutOfMemoryError");
    }

    @Test
    void profileHonoursAnAppsTextSettingAndMasksWhatItSaves() throws Exception {
        String log = """
{"Event":"SparkListenerEnvironmentUpdate","Spark Properties":{%s}}
{"Event":"SparkListenerApplicationStart","App Name":"a","App ID":"a","Timestamp":1700000000000}
{"Event":"SparkListenerJobStart","Job ID":0,"Properties":{"spark.job.description":"SELECT q72 WHERE name = 'Mary'"}}
""";
        String unset = Files.writeString(bench.directory.resolve("unset"), log.formatted(""))
                .toString();
        String none = Files.writeString(
                        bench.directory.resolve("none"), log.formatted("\"spark.embertap.text\":\"none\""))
                .toString();
        String out = bench.directory.resolve("out").toString();

        assertThat(profile(unset)).contains("Mary");
        assertThat(profile(unset, "--output", out)).contains("q72").doesNotContain("Mary");
        assertThat(profile(none, "--output", out)).doesNotContain("q72");
        assertThat(profile(none, "--output", out, "--text", "plain")).contains("Mary");
    }

    @Test
    void profileGivesTheSameOnAllCoresAndFromItsClassArchive() throws Exception {
        Path logs = Files.createDirectory(bench.directory.resolve("logs"));
        for (int log = 10; log < 40; log++) {
            // Those that come first take longest.
            Files.writeString(
                    logs.resolve("log" + log),
                    log % 7 == 0
                            ? "no log"
                            : """
{"Event":"SparkListenerApplicationStart","App Name":"a","App ID":"a%d","Timestamp":1700000000000}
""".formatted(log) + "{\"Event\":\"Other\"}\n".repeat(2_000_000 / log / log));
        }
        Path cache = Files.createDirectory(bench.directory.resolve("a cache"));
        Path loaded = bench.directory.resolve("loaded.txt");
        List<String> outputs = new ArrayList<>();

        for (String options : List.of(
                "-XX:ActiveProcessorCount=1", "-XX:ActiveProcessorCount=4 -Xmx2g -Xlog:class+load:file=" + loaded)) {
            ProcessBuilder command = RunningService.command("profile", logs.toString());
            // A shell reads the output to its end before it waits for the process.
            command.command()
                    .addAll(0, List.of("sh", "-c", "text=$(\"$@\"); code=$?; echo \"$text\"; exit $code", "sh"));
            command.environment().putAll(Map.of("XDG_CACHE_HOME", cache.toString(), "JAVA_OPTS", options));
            Children.Child profile = bench.children.start("profile", command);
            assertThat(Bench.exitCode(profile)).isEqualTo(1);
            outputs.add(profile.output() + profile.log());
            await().atMost(RunningService.PATIENCE)
                    .untilAsserted(() -> assertThat(cache.resolve("embertap")).isDirectoryContaining("glob:**.jsa"));
        }

        assertThat(outputs.get(1))
                .isEqualTo(outputs.get(0))
                .containsSubsequence("(a10)", "(a15)", "(a39)", "log14: it is not", "log35: it is not");
        assertThat(loaded).content().contains("io.embertap.api.AppDetail source: shared objects file");
    }

    private String profile(String... arguments) throws Exception {
        ProcessBuilder command = RunningService.command("profile", "--format", "json");
        command.command().addAll(List.of(arguments));
        return bench.children.start("profile", command).finish(Bench.JOB_LIMIT);
    }
}
