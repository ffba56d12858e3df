package io.embertap.testing;

import io.embertap.broker.EmbeddedBroker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.kafka.KafkaContainer;

/** A real broker: Testcontainers' where Docker answers, and the embedded one elsewhere. */
public final class TestKafka implements BeforeAllCallback, AfterAllCallback {
    private String bootstrapServers;
    private AutoCloseable broker;

    public String bootstrapServers() {
        return bootstrapServers;
    }

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        if (dockerAnswers()) {
            KafkaContainer container =
                    new KafkaContainer("apache/kafka:4.1.0").withEnv("KAFKA_AUTO_CREATE_TOPICS_ENABLE", "false");
            container.start();
            bootstrapServers = container.getBootstrapServers();
            broker = container;
        } else {
            Path directory = Files.createTempDirectory("embertap-kafka-");
            EmbeddedBroker embedded = EmbeddedBroker.start(directory, 0, Map.of());
            bootstrapServers = embedded.bootstrapServers();
            broker = () -> {
                embedded.close();
                Utils.delete(directory.toFile());
            };
        }
    }

    /** Testcontainers is asked only where there is a sign of Docker, as its search is slow and noisy. */
    private static boolean dockerAnswers() {
        boolean present = System.getenv("DOCKER_HOST") != null
                || Files.exists(Path.of("/var/run/docker.sock"))
                || Files.exists(Path.of(System.getProperty("user.home"), ".docker", "run", "docker.sock"));
        return present && DockerClientFactory.instance().isDockerAvailable();
    }

    @Override
    public void afterAll(ExtensionContext context) throws Exception {
        broker.close();
    }
}
