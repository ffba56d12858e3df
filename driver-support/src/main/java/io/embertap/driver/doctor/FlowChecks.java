package io.embertap.driver.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.embertap.protocol.Probe;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The steps that follow an event: into its topic, and out again into the service. */
final class FlowChecks {
    private static final String ACL_FIX = "Have an administrator run the ACLs that `embertap topics` prints.";
    private static final String SERVE_FIX = "Start `embertap serve` with this Kafka. Its topic.prefix must be the"
            + " same as spark.embertap.topic.prefix.";

    private final Report report;
    private final Target target;
    private final Admin admin;

    FlowChecks(Report report, Target target, Admin admin) {
        this.report = report;
        this.target = target;
        this.admin = admin;
    }

    void run() throws CheckFailure, InterruptedException {
        int partitions = topic();
        boolean serviceVisible = service(partitions);
        long start = System.nanoTime();
        Map<Integer, Long> probes = write(partitions);
        if (!serviceVisible) {
            report.skipped(Step.ROUND_TRIP, "Kafka took a record, but whether the service read it cannot be seen.");
            return;
        }
        try {
            long behind = awaitPast(probes);
            if (behind > 0) {
                throw new CheckFailure(
                        Step.ROUND_TRIP,
                        "The service reads, but is still " + behind + " records behind a test record.",
                        "Let it catch up. If the number grows, add replicas.");
            }
        } catch (ExecutionException e) {
            throw unreadableProgress(e);
        }
        report.passed(
                Step.ROUND_TRIP,
                "the service read a record from each partition within "
                        + TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) + " ms");
    }

    private int topic() throws CheckFailure, InterruptedException {
        TopicDescription topic;
        try {
            topic = requireNonNull(admin.describeTopics(
                            Collections.singleton(target.topic),
                            new DescribeTopicsOptions().includeAuthorizedOperations(true))
                    .allTopicNames()
                    .get()
                    .get(target.topic));
        } catch (ExecutionException e) {
            if (e.getCause() instanceof UnknownTopicOrPartitionException) {
                throw new CheckFailure(
                        Step.TOPICS,
                        "There is no topic " + target.topic + ".",
                        SERVE_FIX + " If it may not create topics, run what `embertap topics` prints.");
            }
            throw e.getCause() instanceof AuthorizationException
                    ? mayNotWrite()
                    : new CheckFailure(Step.TOPICS, target.describe(e), "See the brokers' logs.");
        }
        Set<AclOperation> rights = topic.authorizedOperations();
        if (rights != null && !rights.isEmpty() && !rights.contains(AclOperation.WRITE)) {
            throw mayNotWrite();
        }
        report.passed(Step.TOPICS, target.topic + " exists, and may be written");
        return topic.partitions().size();
    }

    private CheckFailure mayNotWrite() {
        return new CheckFailure(Step.TOPICS, "This login may not write to " + target.topic + ".", ACL_FIX);
    }

    /** A working service sends itself a tick each second, so its offsets move even with no app. */
    private boolean service(int partitions) throws CheckFailure, InterruptedException {
        try {
            Map<Integer, Long> before = committed();
            for (int partition = 0; partition < partitions; partition++) {
                before.putIfAbsent(partition, 0L);
            }
            if (awaitPast(before) > 0) {
                throw new CheckFailure(
                        Step.SERVICE,
                        committed().isEmpty()
                                ? "No service has ever read " + target.topic + "."
                                : "No service is reading " + target.topic + ", or not all its partitions.",
                        SERVE_FIX + " If it runs, its route /readyz says why it is not processing.");
            }
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof AuthorizationException)) {
                throw unreadableProgress(e);
            }
            report.skipped(Step.SERVICE, "This login may not describe the group " + target.group + ". " + ACL_FIX);
            return false;
        }
        report.passed(Step.SERVICE, "the group " + target.group + " is reading");
        return true;
    }

    private CheckFailure unreadableProgress(ExecutionException failure) {
        return new CheckFailure(
                Step.SERVICE,
                "Kafka does not tell how far the group " + target.group + " has read: " + target.describe(failure),
                "Check that the brokers' topic __consumer_offsets exists and is healthy.");
    }

    /** Returns the offset of the record that it wrote to each partition. */
    private Map<Integer, Long> write(int partitions) throws CheckFailure, InterruptedException {
        Map<Integer, Long> offsets = new HashMap<>();
        Producer<byte[], byte[]> producer = null;
        try {
            producer = new KafkaProducer<>(
                    target.producerSettings(), new ByteArraySerializer(), new ByteArraySerializer());
            for (int partition = 0; partition < partitions; partition++) {
                ProducerRecord<byte[], byte[]> probe = new ProducerRecord<>(
                        target.topic, partition, Probe.KEY.getBytes(UTF_8), Probe.VALUE.getBytes(UTF_8));
                offsets.put(partition, producer.send(probe).get().offset());
            }
            return offsets;
        } catch (ExecutionException | KafkaException e) {
            throw new CheckFailure(
                    Step.ROUND_TRIP,
                    "A record cannot be written to " + target.topic + ": " + target.describe(e),
                    e.getCause() instanceof AuthorizationException
                            ? ACL_FIX
                            : "Check the producer's settings, and that the topic has enough replicas in sync.");
        } finally {
            if (producer != null) {
                producer.close(Duration.ZERO);
            }
        }
    }

    /** Waits for the service to commit past these offsets, and returns by how many records it has not. */
    private long awaitPast(Map<Integer, Long> offsets) throws ExecutionException, InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(target.timeoutMs);
        while (true) {
            Map<Integer, Long> committed = committed();
            long behind = offsets.entrySet().stream()
                    .mapToLong(
                            offset -> Math.max(0, offset.getValue() + 1 - committed.getOrDefault(offset.getKey(), 0L)))
                    .sum();
            if (behind == 0 || System.nanoTime() - deadline > 0) {
                return behind;
            }
            Thread.sleep(100);
        }
    }

    private Map<Integer, Long> committed() throws ExecutionException, InterruptedException {
        Map<Integer, Long> offsets = new HashMap<>();
        admin.listConsumerGroupOffsets(target.group)
                .partitionsToOffsetAndMetadata()
                .get()
                .forEach((partition, offset) -> {
                    if (offset != null && partition.topic().equals(target.topic)) {
                        offsets.put(partition.partition(), offset.offset());
                    }
                });
        return offsets;
    }
}
