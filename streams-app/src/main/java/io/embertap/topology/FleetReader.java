package io.embertap.topology;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.embertap.api.AppSummary;
import io.embertap.api.Json;
import io.embertap.capacity.ClusterSummary;
import io.embertap.cost.Account;
import io.embertap.finding.Finding;
import io.embertap.fleet.Fleet;
import io.embertap.startup.SetupException;
import io.embertap.tuning.loop.WorkloadTuning;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps the fleet in step with the compacted topics, reading only what was committed. */
final class FleetReader implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(FleetReader.class);
    private static final Duration POLL = Duration.ofMillis(200);
    private static final long RETRY_MS = 5000;

    /** An app's end is followed by verdicts that wait for a while, such as that on its outcome. */
    private static final Duration AFTERMATH = Duration.ofSeconds(90);

    private final KafkaConsumer<String, byte[]> consumer;
    private final Topics topics;
    private final Fleet fleet;
    private final PipelineMeters meters;
    private final Thread thread = new Thread(this::run, "embertap-fleet");
    private volatile @Nullable String trouble;
    private volatile long activeAtNanos = System.nanoTime();

    FleetReader(KafkaAccess access, Fleet fleet, PipelineMeters meters) {
        topics = access.topics();
        this.fleet = fleet;
        this.meters = meters;
        Map<String, Object> settings = access.clientSettings("fleet");
        settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        settings.putIfAbsent(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, KafkaAccess.FETCH_WAIT_MS);
        consumer = new KafkaConsumer<>(settings, new StringDeserializer(), new ByteArrayDeserializer());
    }

    void start() {
        thread.start();
    }

    boolean alive() {
        return thread.isAlive();
    }

    boolean seesNoActivity() {
        return trouble().isEmpty()
                && fleet.apps().allFinished()
                && System.nanoTime() - activeAtNanos > AFTERMATH.toNanos();
    }

    Optional<String> trouble() {
        return Optional.ofNullable(trouble)
                .or(() -> fleet.loaded() ? Optional.empty() : Optional.of("reading profiles and findings"));
    }

    private void run() {
        try (consumer) {
            while (true) {
                try {
                    follow();
                } catch (InterruptException closing) {
                    throw new InterruptedException();
                } catch (KafkaException e) {
                    trouble = "cannot read profiles and findings: " + SetupException.rootMessage(e);
                    LOG.warn("The service {}", trouble);
                    Thread.sleep(RETRY_MS);
                }
            }
        } catch (InterruptedException | InterruptException closing) {
            LOG.debug("Stopped reading profiles and findings");
        }
    }

    private void follow() {
        List<TopicPartition> partitions = Stream.of(
                        topics.profiles(), topics.findings(), topics.costs(), topics.tuning(), topics.watches())
                .flatMap(topic -> consumer.partitionsFor(topic).stream())
                .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                .toList();
        consumer.assign(partitions);
        Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
        while (true) {
            consumer.poll(fleet.loaded() && trouble == null ? Duration.ofMillis(KafkaAccess.FETCH_WAIT_MS) : POLL)
                    .forEach(this::apply);
            trouble = null;
            if (!fleet.loaded()
                    && ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue())) {
                fleet.markLoaded();
            }
        }
    }

    private void apply(ConsumerRecord<String, byte[]> record) {
        byte[] value = record.value();
        activeAtNanos = value == null ? activeAtNanos : System.nanoTime();
        try {
            if (record.topic().equals(topics.profiles())) {
                fleet.published(record.key(), value == null ? null : Json.readRecord(value, AppSummary.class));
            } else if (record.topic().equals(topics.tuning())) {
                fleet.tunings().set(record.key(), value == null ? null : Json.readRecord(value, WorkloadTuning.class));
            } else if (record.topic().equals(topics.costs())) {
                fleet.accounts().set(record.key(), value == null ? null : Json.readRecord(value, Account.class));
            } else if (record.topic().equals(topics.watches()) && record.key().startsWith(Topics.SUMMARY_KEY)) {
                fleet.watches().set(Json.readRecord(requireNonNull(value), ClusterSummary.class));
            } else if (record.topic().equals(topics.watches())) {
                fleet.watches().set(record.key(), value == null ? null : new String(value, UTF_8));
            } else {
                fleet.findings().set(record.key(), value == null ? null : Json.readRecord(value, Finding.class));
            }
        } catch (IOException | RuntimeException e) {
            meters.errors.increment();
            LOG.warn(
                    "Skipped {}-{}@{}, which this release cannot read",
                    record.topic(),
                    record.partition(),
                    record.offset());
        }
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
