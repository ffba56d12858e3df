package io.embertap.benchmarks.load;

import io.embertap.broker.EmbeddedBroker;
import io.embertap.harness.Children;
import io.embertap.harness.Project;
import io.embertap.startup.Ports;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** A real Kafka broker in a process of its own, so that it can be killed and its CPU is counted apart. */
public final class BrokerProcess {
    private static final String READY = "ready";

    private final Project project;
    private final Children children;
    private final Path data;
    private final int port = Ports.free();
    private Children.Child child;

    public BrokerProcess(Project project, Children children, Path data) throws IOException, InterruptedException {
        this.project = project;
        this.children = children;
        this.data = data;
        child = launch();
    }

    public static void main(String[] arguments) throws InterruptedException {
        EmbeddedBroker.start(Path.of(arguments[0]), Integer.parseInt(arguments[1]), Map.of());
        System.out.println(READY);
        Thread.currentThread().join();
    }

    public String address() {
        return Ports.LOOPBACK + ":" + port;
    }

    public void kill() {
        child.kill();
    }

    /** Starts it again, on the same port and data. */
    public void restart() throws IOException, InterruptedException {
        child = launch();
    }

    /** Makes a topic as the service makes its events topic. */
    public void createTopic(String name, int partitions) throws ExecutionException, InterruptedException {
        try (Admin admin = Admin.create(Map.of(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, address()))) {
            admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1)
                            .configs(Map.of("message.timestamp.type", "LogAppendTime"))))
                    .all()
                    .get();
        }
    }

    /** Visits every committed record that a topic holds now. */
    public void read(String topic, Consumer<ConsumerRecord<String, byte[]>> visitor) {
        try (KafkaConsumer<String, byte[]> consumer = consumerOf(topic)) {
            Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                consumer.poll(Duration.ofMillis(100)).forEach(visitor);
            }
        }
    }

    /** How many records a topic has ever been given, with the markers of its transactions. */
    public long written(String topic) {
        try (KafkaConsumer<String, byte[]> consumer = consumerOf(topic)) {
            return consumer.endOffsets(consumer.assignment()).values().stream()
                    .mapToLong(Long::longValue)
                    .sum();
        }
    }

    /** The size of the segments of all the partitions whose names start with the text. */
    public long storedBytes(String start) throws IOException {
        try (Stream<Path> files = Files.walk(data)) {
            return files.filter(file -> data.relativize(file).toString().startsWith(start)
                            && file.toString().endsWith(".log"))
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }

    private KafkaConsumer<String, byte[]> consumerOf(String topic) {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers", address(), "isolation.level", "read_committed", "auto.offset.reset", "earliest");
        KafkaConsumer<String, byte[]> consumer =
                new KafkaConsumer<>(settings, new StringDeserializer(), new ByteArrayDeserializer());
        consumer.assign(consumer.partitionsFor(topic).stream()
                .map(partition -> new TopicPartition(topic, partition.partition()))
                .toList());
        return consumer;
    }

    private Children.Child launch() throws IOException, InterruptedException {
        Path built = project.root().resolve("benchmarks/target");
        Children.Child started = children.start(
                "broker",
                new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx1g",
                        // Its optimising compiler would take the cores from what is being measured.
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        built.resolve("classes") + File.pathSeparator + built.resolve("lib") + File.separator + "*",
                        BrokerProcess.class.getName(),
                        data.toString(),
                        String.valueOf(port)));
        started.awaitOutput(READY);
        return started;
    }
}
