package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.Children;
import io.embertap.harness.ExampleJob;
import io.embertap.startup.Ports;
import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever happens to Kafka, the job does not notice. */
class BrokerOutageIT {
    /** Their events would overflow Spark's queue of 10,000 behind a listener that blocks. */
    private static final long TASKS = 8000;

    @RegisterExtension
    final Bench bench = new Bench();

    @Test
    void brokerDownFromTheStart() throws Exception {
        String address = "127.0.0.1:" + Ports.free();
        Children.Child job = bench.start(manyTasks(address), 3);

        assertUnharmed(job);
        assertThat(job.log().lines().filter(line -> line.contains(" embertap: ")))
                .satisfiesExactly(
                        line -> assertThat(line).contains("INFO", "publishes to topic embertap.events at " + address),
                        line -> assertThat(line).contains("WARN", "cannot publish", address));
        assertThat(job.log()).doesNotContain("io.embertap.shaded");
    }

    @Test
    void brokerThatAcceptsAndNeverAnswers() throws Exception {
        // The system completes connections to a listening socket, whether or not anyone accepts them.
        try (ServerSocket silent = new ServerSocket(0, 100, InetAddress.getLoopbackAddress())) {
            Children.Child job = bench.start(manyTasks("127.0.0.1:" + silent.getLocalPort()), 4);

            assertUnharmed(job);
            assertThat(job.log()).containsOnlyOnce("cannot publish");
        }
    }

    @Test
    void brokerKilledMidJob() throws Exception {
        RunningService service = bench.ownService();
        Children.Child job = bench.start(manyTasks(service.kafka), 4);
        killMidJob(service, job);

        assertUnharmed(job);
    }

    @Tag("full")
    @Test
    void whatWasBufferedArrivesOnceTheBrokerIsBack() throws Exception {
        String port = String.valueOf(Ports.free());
        String[] options = {"--kafka-port", port, "--set", "stall.after=5s"};
        RunningService service = bench.ownService(options);
        Path gate = bench.directory.resolve("gate");
        Children.Child job = bench.start(manyTasks(service.kafka).arguments(gate.toString()), 4);
        killMidJob(service, job);
        await().atMost(Bench.JOB_LIMIT).until(() -> job.output().contains("sum="));

        RunningService restarted = bench.ownService(options);
        await().atMost(RunningService.PATIENCE).until(() -> tasksSeen(restarted) >= TASKS);
        Files.createFile(gate);

        assertUnharmed(job);
        JsonNode app = restarted.ended(bench.name);
        assertThat(app.path("totals").path("numCompleteTasks").asLong()).isEqualTo(TASKS);
        assertThat(app.path("complete").asBoolean()).isTrue();
        assertThat(app.path("findings")).isEmpty();
    }

    @Tag("full")
    @Test
    void anOutageThatOutlastsTheBufferCostsOnlyTaskDetail() throws Exception {
        long tasks = 70_000;
        String[] options = {"--kafka-port", String.valueOf(Ports.free()), "--set", "stall.after=5s"};
        RunningService service = bench.ownService(options);
        Path gate = bench.directory.resolve("gate");
        Children.Child job = bench.start(
                bench.job("ManyTasks", service.kafka)
                        .arguments(String.valueOf(tasks), gate.toString())
                        .set("spark.embertap.buffer.size", "1m"),
                4);

        killMidJob(service, job);
        job.awaitOutput("sum=");
        RunningService restarted = bench.ownService(options);
        await().atMost(RunningService.PATIENCE)
                .until(() -> restarted
                                .apps(bench.name)
                                .get(0)
                                .at("/jobCounts/succeeded")
                                .asInt()
                        == 1);
        Files.createFile(gate);

        assertThat(job.finish(Bench.JOB_LIMIT)).contains("queue.shared.numDroppedEvents=0");
        JsonNode app = restarted.ended(bench.name);
        long dropped = app.at("/missing/inListener").asLong();
        assertThat(dropped).isPositive();
        assertThat(app.at("/missing/tasks").asLong())
                .isEqualTo(tasks - tasksSeen(restarted))
                .isBetween(dropped - 100, dropped);
        assertThat(app.at("/missing/batches").asLong()).isZero();
        assertThat(app.path("complete").asBoolean()).isFalse();
        assertThat(app.at("/stages/0/status").asText()).isEqualTo("succeeded");
        assertThat(app.path("findings")).isEmpty();
        assertThat(restarted.metric("embertap_app_dropped_events_total\\S+")).isEqualTo((double) dropped);
    }

    @Tag("full")
    @ParameterizedTest
    @CsvSource({
        "kafka.acks,sometimes,acks",
        "kafka.bootstrap.servers,no-port,no-port",
        "kafka.security.protocol,SASL_PLAINTEXT,sasl.jaas.config"
    })
    void wrongProducerSetting(String key, String value, String cause) throws Exception {
        Children.Child job = bench.start(manyTasks("127.0.0.1:" + Ports.free()).set("spark.embertap." + key, value), 4);

        assertUnharmed(job);
        assertThat(job.log().lines().filter(line -> line.contains("cannot publish")))
                .singleElement()
                .asString()
                .contains(cause);
    }

    private ExampleJob manyTasks(String kafka) {
        return bench.job("ManyTasks", kafka).arguments(String.valueOf(TASKS));
    }

    private void killMidJob(RunningService service, Children.Child job) throws IOException {
        await().atMost(RunningService.PATIENCE).until(() -> tasksSeen(service) > 0);
        service.child.kill();
        assertThat(job.output()).as("the job was still running").doesNotContain("sum=");
    }

    private long tasksSeen(RunningService service) throws IOException, InterruptedException {
        return service.apps(bench.name).stream()
                .mapToLong(app -> app.path("totals").path("numCompleteTasks").asLong())
                .sum();
    }

    private static void assertUnharmed(Children.Child job) throws IOException, InterruptedException {
        Properties report = new Properties();
        report.load(new StringReader(job.finish(Bench.JOB_LIMIT)));
        assertThat(report.getProperty("sum")).isEqualTo(String.valueOf(TASKS * (TASKS - 1) / 2));
        assertThat(report.getProperty("queue.shared.numDroppedEvents")).isEqualTo("0");
        assertThat(Long.parseLong(report.getProperty("stopMs"))).isLessThanOrEqualTo(3000);
    }
}
