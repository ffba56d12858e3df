package io.embertap.listener.send;

import io.embertap.protocol.text.Credentials;
import io.embertap.protocol.text.Scrubber;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;

/** Sends batches through the bundled Kafka producer, which is made anew after any failure. */
public final class KafkaTransport implements Transport {
    private static final int MAX_TROUBLE_LENGTH = 400;

    private final Map<String, String> userSettings;
    private final String topic;
    private final Credentials credentials;
    private final String clientId = "embertap-" + UUID.randomUUID();

    private @Nullable Producer<String, byte[]> producer;
    private boolean withoutNativeCompression;
    private volatile @Nullable Throwable failure;

    public KafkaTransport(Map<String, String> userSettings, String topic, Credentials credentials) {
        this.userSettings = userSettings;
        this.topic = topic;
        this.credentials = credentials;
    }

    @Override
    public void open() {
        // Kafka loads classes by name through this loader, and must find the bundled ones.
        Thread.currentThread().setContextClassLoader(KafkaTransport.class.getClassLoader());
        try {
            producer();
        } catch (RuntimeException | LinkageError e) {
            fail(e);
        }
    }

    @Override
    public Outcome send(String key, byte[] batch) {
        try {
            producer().send(new ProducerRecord<>(topic, key, batch)).get();
            failure = null;
            KafkaLogCapture.clear();
            return Outcome.DELIVERED;
        } catch (ExecutionException | InterruptedException | RuntimeException | LinkageError e) {
            if (e.getCause() instanceof RecordTooLargeException) {
                return Outcome.TOO_LARGE;
            }
            fail(e);
            return Outcome.FAILED;
        }
    }

    @Override
    public String destination() {
        String servers = userSettings.getOrDefault("bootstrap.servers", ProducerSettings.DEFAULT_SERVERS);
        return "topic " + topic + " at " + credentials.removeFrom(servers);
    }

    @Override
    public String trouble() {
        Throwable root = failure;
        while (root != null && root.getCause() != null) {
            root = root.getCause();
        }
        String trouble;
        if (root == null || root instanceof TimeoutException) {
            // A time-out says nothing of its cause, but the client's last warning does.
            String warning = KafkaLogCapture.lastWarning();
            trouble = warning == null ? "the broker does not answer" : warning;
        } else if (String.valueOf(root.getMessage()).contains("JAAS")) {
            // The parser's messages quote pieces of the password.
            trouble = "spark.embertap.kafka.sasl.jaas.config is missing or malformed";
        } else {
            trouble = root.getClass().getSimpleName() + ": " + root.getMessage();
        }
        return Scrubber.clip(credentials.removeFrom(trouble), MAX_TROUBLE_LENGTH)
                .replaceAll("\\.$", "");
    }

    @Override
    public void close() {
        Producer<String, byte[]> open = producer;
        producer = null;
        if (open != null) {
            open.close(Duration.ZERO);
        }
    }

    private Producer<String, byte[]> producer() {
        if (producer == null) {
            Map<String, Object> settings = ProducerSettings.merge(userSettings, clientId);
            if (withoutNativeCompression) {
                settings.put("compression.type", "gzip");
            }
            producer = new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer());
        }
        return producer;
    }

    private void fail(Throwable e) {
        failure = e;
        // Zstandard comes from Spark's class path, and its native library may not load there.
        for (Throwable cause = e; cause != null; cause = cause.getCause()) {
            withoutNativeCompression |= cause instanceof LinkageError;
        }
        close();
    }
}
