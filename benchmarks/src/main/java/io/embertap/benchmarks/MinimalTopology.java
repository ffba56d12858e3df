package io.embertap.benchmarks;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.embertap.api.Json;
import io.embertap.benchmarks.load.BrokerProcess;
import io.embertap.benchmarks.load.Publisher;
import io.embertap.benchmarks.load.SyntheticApp;
import io.embertap.protocol.Event;
import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.TaskEnds;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Materialized;

/**
 * The plain design, to compare with: a JSON record for each task, summed by stage in a cached store, exactly once. It has
 * no sketches, executors, timeline, rules or output.
 */
final class MinimalTopology implements AutoCloseable {
    private static final String TOPIC = "minimal.tasks";
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final TypeReference<LinkedHashMap<String, Long>> FIGURES = new TypeReference<>() {};

    private final AtomicLong processed = new AtomicLong();
    private final KafkaStreams streams;
    private final Backlog backlog;
    private int groups;

    MinimalTopology(Workbench bench, BrokerProcess broker) throws ExecutionException, InterruptedException {
        broker.createTopic(TOPIC, FullTopology.PARTITIONS);
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(TOPIC, Consumed.with(Serdes.String(), Serdes.ByteArray()))
                .groupByKey()
                .reduce(this::sum, Materialized.as("stages"));
        Properties settings = new Properties();
        settings.put(StreamsConfig.APPLICATION_ID_CONFIG, "minimal");
        settings.put(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, broker.address());
        settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
        settings.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, 500);
        settings.put(
                StreamsConfig.STATE_DIR_CONFIG,
                bench.directory.resolve("minimal").toString());
        streams = new KafkaStreams(builder.build(), settings);
        streams.start();
        backlog = new Backlog(broker, TOPIC);
    }

    double cpuSeconds(FullTopology.Work work) throws InterruptedException {
        // The first task of a stage has nothing to be added to.
        long until = processed.get() + work.tasks() - (long) work.apps() * work.stages();
        List<SyntheticApp> apps = work.start("group" + ++groups);
        return backlog.cpuSeconds(
                publisher -> apps.forEach(app -> publish(app.work((int) work.tasksPerApp()), publisher)),
                () -> processed.get() >= until);
    }

    private static void publish(SyntheticApp app, Publisher publisher) {
        for (Event event : app.batch().events) {
            for (int task = 0; event instanceof TaskEnds ends && task < ends.count(); task++) {
                Map<String, Long> figures = new LinkedHashMap<>();
                for (TaskColumn column : TaskColumn.ALL) {
                    if (ends.column(column) != null) {
                        figures.put(column.wireName, ends.get(column, task));
                    }
                }
                publisher.send(app.runId + "/" + ends.get(TaskColumn.STAGE_ID, task), Json.bytes(figures));
            }
        }
    }

    private byte[] sum(byte[] stage, byte[] task) {
        try {
            Map<String, Long> sums = JSON.readValue(stage, FIGURES);
            JSON.readValue(task, FIGURES).forEach((name, value) -> sums.merge(name, value, Long::sum));
            processed.incrementAndGet();
            return JSON.writeValueAsBytes(sums);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        backlog.close();
        streams.close();
    }
}
