package io.embertap.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.eventlog.files.EventLog;
import io.embertap.eventlog.files.LogFile;
import io.embertap.protocol.Batch;
import io.embertap.protocol.BatchCodec;
import io.embertap.protocol.Event;
import io.embertap.protocol.RunKey;
import io.embertap.startup.SetupException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** Sends event logs to the events topic. */
public final class ReplayPublisher implements AutoCloseable {
    private static final int PATIENCE_MS = 15_000;

    private final KafkaAccess access;
    private final KafkaProducer<String, byte[]> producer;
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();

    public ReplayPublisher(KafkaAccess access) {
        this.access = access;
        Map<String, Object> settings = access.clientSettings("replay");
        settings.putIfAbsent(ProducerConfig.MAX_BLOCK_MS_CONFIG, PATIENCE_MS);
        settings.putIfAbsent(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");
        try {
            producer = new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer());
        } catch (KafkaException e) {
            throw explain(e);
        }
    }

    /** The same log always gives the same producer and numbers, so the service drops a second replay as repeats. */
    public Replay start(EventLog log) {
        String identity = ReplayPublisher.class.getPackage().getImplementationVersion() + " "
                + log.parts().stream().map(LogFile::size).toList();
        return new Replay("replay-" + UUID.nameUUIDFromBytes(identity.getBytes(UTF_8)));
    }

    public void requireTopic() {
        try {
            producer.partitionsFor(access.topics().events());
        } catch (KafkaException e) {
            throw explain(e);
        }
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }

    private void requireDelivery() {
        Exception cause = failure.get();
        if (cause != null) {
            throw explain(cause);
        }
    }

    private SetupException explain(Exception cause) {
        return new SetupException(
                "cannot publish to " + access.topics().events() + " at " + access.servers() + ": "
                        + SetupException.rootMessage(cause)
                        + " Check that the service runs there, with this topic.prefix.",
                cause);
    }

    /** One log on its way. */
    public final class Replay {
        private final String producerId;
        private long sequence;
        private String runId = "";

        private Replay(String producerId) {
            this.producerId = producerId;
        }

        @SuppressWarnings("FutureReturnValueIgnored")
        public void send(RunKey run, List<Event> events) {
            runId = run.runId();
            byte[] record = BatchCodec.encode(Batch.replayed(run, producerId, sequence, events));
            if (record.length > BatchCodec.MAX_BYTES && events.size() > 1) {
                send(run, events.subList(0, events.size() / 2));
                send(run, events.subList(events.size() / 2, events.size()));
                return;
            }
            sequence++;
            producer.send(
                    new ProducerRecord<>(access.topics().events(), runId, record),
                    (sent, cause) -> failure.compareAndSet(null, cause));
            requireDelivery();
        }

        /** Waits until Kafka has it all, and returns the run's id. */
        public String finish() {
            producer.flush();
            requireDelivery();
            return runId;
        }
    }
}
