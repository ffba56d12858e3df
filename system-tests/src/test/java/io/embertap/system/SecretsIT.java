package io.embertap.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.harness.Children;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What is planted in a job reaches no topic, route or log of ours. */
class SecretsIT {
    private static final String IN_SETTING = "lanternfish";
    private static final String IN_URL = "quartzbadger";
    private static final String IN_MESSAGE = "velvetanchor";
    private static final String MAILBOX = "marigold";
    private static final String[] PLANTED = {IN_SETTING, IN_URL, IN_MESSAGE, MAILBOX};

    @RegisterExtension
    final Bench bench = new Bench();

    @Test
    void stayInTheDriver() throws Exception {
        check(4);
    }

    @Tag("full")
    @Test
    void stayInTheDriverOnSpark3() throws Exception {
        check(3);
    }

    private void check(int spark) throws Exception {
        RunningService service = bench.ownService();
        Path driver = Path.of(org.h2.Driver.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        Path eventLog = Files.createDirectory(bench.directory.resolve("event-log"));
        Children.Child job = bench.start(
                bench.job("CarelessWithSecrets", service.kafka)
                        .set("spark.jars", driver.toString())
                        .set("spark.eventLog.enabled", "true")
                        .set("spark.eventLog.compress", "false")
                        .set("spark.eventLog.rolling.enabled", "false")
                        .set("spark.eventLog.dir", eventLog.toString())
                        .set("spark.hadoop.fs.s3a.secret.key", IN_SETTING)
                        .set("spark.shop.login", IN_SETTING)
                        .set("spark.executor.extraJavaOptions", "-Ddb.pass=" + IN_SETTING)
                        .set("spark.embertap.kafka.ssl.key.password", IN_SETTING)
                        .arguments(IN_URL, IN_MESSAGE, MAILBOX + "@example.com"),
                spark);
        job.finish(Bench.JOB_LIMIT);
        JsonNode app = service.ended(bench.name);

        try (Stream<Path> logs = Files.list(eventLog)) {
            Path log = logs.filter(file -> !file.toString().endsWith(".crc"))
                    .findFirst()
                    .orElseThrow();
            assertThat(Files.readString(log))
                    .as("what Spark gave its listeners")
                    .contains(PLANTED);
        }
        assertThat(app.toString())
                .contains(
                        "java.lang.IllegalStateException",
                        "(CarelessWithSecrets.java:",
                        "SELECT count(*)",
                        "JDBCRelation")
                .doesNotContain(PLANTED);
        assertThat(service.everyRoute(app)).doesNotContain(PLANTED);
        assertThat(service.everyTopic()).contains("IllegalStateException").doesNotContain(PLANTED);
        assertThat(service.child.log() + service.child.output()).doesNotContain(PLANTED);
        assertThat(job.log().lines().filter(line -> line.contains("Embertap")).collect(Collectors.joining()))
                .isNotEmpty()
                .doesNotContain(PLANTED);
    }
}
