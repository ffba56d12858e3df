package io.embertap.benchmarks.load;

import io.embertap.protocol.BatchCodec;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** Publishes for many synthetic drivers. Like each one's listener, it keeps their order and outlasts an outage. */
public final class Publisher implements AutoCloseable {
    private final KafkaProducer<String, byte[]> producer;
    private final String topic;
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();

    public Publisher(String servers, String topic, Map<String, Object> overrides) {
        Map<String, Object> settings = new HashMap<>(Map.of(
                ProducerConfig.BOOTSTRAP_SERVERS_CONFIG,
                servers,
                ProducerConfig.COMPRESSION_TYPE_CONFIG,
                "zstd",
                ProducerConfig.MAX_BLOCK_MS_CONFIG,
                Integer.MAX_VALUE,
                ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG,
                Integer.MAX_VALUE));
        settings.putAll(overrides);
        producer = new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer());
        this.topic = topic;
    }

    /** Sends what has happened in an app since its last batch, and returns the record. */
    public byte[] send(SyntheticApp app) {
        byte[] record = BatchCodec.encode(app.batch());
        send(app.runId, record);
        return record;
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    public void send(@Nullable String key, byte @Nullable [] value) {
        producer.send(new ProducerRecord<>(topic, key, value), (sent, cause) -> failure.compareAndSet(null, cause));
    }

    /** Waits until Kafka has everything. */
    public void flush() {
        producer.flush();
        if (failure.get() != null) {
            throw new IllegalStateException("a record was not delivered", failure.get());
        }
    }

    /** For one that was given a transactional id. */
    public Producer<String, byte[]> transactions() {
        return producer;
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}
