package io.embertap.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.analysis.AnalysisSettings;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.CapacityPart;
import io.embertap.cluster.CapacitySource;
import io.embertap.cluster.DriverExit;
import io.embertap.cluster.WatchException;
import io.embertap.cluster.WatchedCluster;
import io.embertap.fleet.Watches;
import io.embertap.protocol.Batch;
import io.embertap.protocol.BatchCodec;
import io.embertap.protocol.ProgramExit;
import io.embertap.protocol.RunKey;
import io.embertap.startup.SetupException;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends each watched cluster's snapshots to its partition of the demand topic, while this replica owns that. */
final class CapacityWatches implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(CapacityWatches.class);
    private static final String OK = Watches.OK;

    private final KafkaAccess access;
    private final WatchAssignment duty;
    private final long intervalMs;
    private final List<Thread> threads = new ArrayList<>();
    private final Map<String, String> states = new ConcurrentHashMap<>();

    CapacityWatches(KafkaAccess access, WatchAssignment duty, AnalysisSettings settings) {
        this.access = access;
        this.duty = duty;
        intervalMs = Math.max(1000, Math.min(5000, settings.stallAfterMs() / 10));
    }

    void start(Map<String, WatchedCluster> clusters, int eventPartitions, MeterRegistry registry) {
        clusters.forEach((name, cluster) -> {
            Stream.concat(
                            Stream.of(OK),
                            Arrays.stream(WatchException.Reason.values()).map(CapacityWatches::label))
                    .forEach(state -> Gauge.builder(
                                    "embertap.capacity.watch", () -> state.equals(states.get(name)) ? 1 : 0)
                            .description("1 for the state of a cluster's watch, on the replica that runs it")
                            .tags("cluster", name, "state", state)
                            .register(registry));
            int partition = DemandPartitioner.of(name.getBytes(UTF_8), Topics.demandPartitions(eventPartitions));
            Map<String, String> driverPods = duty.driverPods(name);
            duty.drivers(name);
            Thread thread = new Thread(() -> run(name, cluster, partition, driverPods), "embertap-watch-" + name);
            thread.setDaemon(true);
            thread.start();
            threads.add(thread);
        });
    }

    private void run(String name, WatchedCluster cluster, int partition, Map<String, String> driverPods) {
        Map<String, Object> settings = access.clientSettings("watch-" + Integer.toHexString(name.hashCode()));
        // A snapshot is dated by its arrival, so one that is late must not arrive at all.
        settings.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, 5000);
        settings.put(ProducerConfig.LINGER_MS_CONFIG, 0);
        settings.put(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, 5000);
        settings.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 8000);
        settings.putIfAbsent(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
        try (CapacitySource source = cluster.source();
                Producer<byte[], byte[]> producer =
                        new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
            String announced = null;
            while (true) {
                Thread.sleep(intervalMs);
                if (duty.owns(partition)) {
                    publish(name, source, driverPods, partition, producer);
                    announced = announce(name, announced, producer);
                } else {
                    announced = null;
                    source.close();
                    states.remove(name);
                }
            }
        } catch (InterruptedException | InterruptException closing) {
            LOG.debug("Stopped watching cluster {}", name);
        }
    }

    private void publish(
            String name,
            CapacitySource source,
            Map<String, String> driverPods,
            int partition,
            Producer<byte[], byte[]> producer)
            throws InterruptedException {
        try {
            List<Capacity> parts = source.read(driverPods).parts();
            String id = UUID.randomUUID().toString();
            for (int index = 0; index < parts.size(); index++) {
                CapacityPart part = new CapacityPart(name, id, index, parts.size(), parts.get(index));
                byte[] message = RowCodec.encode(new ClusterMessage(-1, 0, null, null, part, null));
                producer.send(new ProducerRecord<>(access.topics().demand(), partition, name.getBytes(UTF_8), message))
                        .get();
            }
            publishExits(source.exits(), duty.drivers(name), producer);
            String before = states.put(name, OK);
            if (before != null && !before.equals(OK)) {
                LOG.info("Watching the capacity of cluster {} again", name);
            }
        } catch (InterruptException closing) {
            throw closing;
        } catch (WatchException | ExecutionException | RuntimeException e) {
            String state = label(e instanceof WatchException known ? known.reason() : WatchException.Reason.STALE);
            if (!state.equals(states.put(name, state))) {
                LOG.warn(
                        "Stalls in cluster {} can only be suspected, as its watch is {}: {}",
                        name,
                        state,
                        SetupException.rootMessage(e));
            }
        }
    }

    /** Tells every replica of a change in the watch's state, and returns the state that they now know. */
    private @Nullable String announce(String name, @Nullable String known, Producer<byte[], byte[]> producer)
            throws InterruptedException {
        String state = states.get(name);
        try {
            if (state != null && !state.equals(known)) {
                producer.send(new ProducerRecord<>(
                                access.topics().watches(), name.getBytes(UTF_8), state.getBytes(UTF_8)))
                        .get();
            }
            return state;
        } catch (ExecutionException away) {
            return null;
        }
    }

    /** Each joins its run's own events. The service drops a repeat by its number. */
    private void publishExits(List<DriverExit> exits, WatchedDrivers drivers, Producer<byte[], byte[]> producer)
            throws ExecutionException, InterruptedException {
        for (DriverExit exit : exits) {
            Optional<RunKey> run = drivers.runOf(exit);
            if (run.isPresent()) {
                Batch batch =
                        Batch.of(run.get(), ProgramExit.CLUSTER, 0, List.of(exit.event(System.currentTimeMillis())));
                producer.send(new ProducerRecord<>(
                                access.topics().events(), run.get().runId().getBytes(UTF_8), BatchCodec.encode(batch)))
                        .get();
                drivers.forget(exit);
            }
        }
    }

    boolean alive() {
        return threads.stream().allMatch(Thread::isAlive);
    }

    private static String label(WatchException.Reason reason) {
        return reason.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public void close() {
        threads.forEach(Thread::interrupt);
    }
}
