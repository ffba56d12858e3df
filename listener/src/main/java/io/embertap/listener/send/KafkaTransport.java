package io.embertap.listener.send;

import io.embertap.driver.config.ClientFile;
import io.embertap.driver.config.KafkaFaults;
import io.embertap.driver.config.Logins;
import io.embertap.driver.config.ProducerSettings;
import io.embertap.driver.text.Credentials;
import java.io.IOException;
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
    private final Map<String, String> userSettings;
    private final String topic;
    private final Credentials credentials;
    private final String clientId = "embertap-" + UUID.randomUUID();

    private @Nullable Producer<String, byte[]> producer;
    private boolean withoutNativeCompression;
    private volatile @Nullable Throwable failure;
    private volatile boolean failedToStart;

    /** With those of the file, which is read anew for each producer, so that a changed password is picked up. */
    private volatile Map<String, String> inUse;

    public KafkaTransport(Map<String, String> userSettings, String topic, Credentials credentials) {
        this.userSettings = userSettings;
        inUse = userSettings;
        this.topic = topic;
        this.credentials = credentials;
    }

    @Override
    public void open() {
        // Kafka loads classes by name through this loader. The app's may also hold a login plugin, if it finds ours.
        Thread thread = Thread.currentThread();
        if (!findsUs(thread.getContextClassLoader())) {
            thread.setContextClassLoader(KafkaTransport.class.getClassLoader());
        }
        try {
            producer();
        } catch (IOException | RuntimeException | LinkageError e) {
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
        } catch (IOException | ExecutionException | InterruptedException | RuntimeException | LinkageError e) {
            if (e instanceof ExecutionException && e.getCause() instanceof RecordTooLargeException) {
                return Outcome.TOO_LARGE;
            }
            fail(e);
            return Outcome.FAILED;
        }
    }

    @Override
    public String destination() {
        if (userSettings.containsKey(ClientFile.KEY) && !inUse.containsKey("bootstrap.servers")) {
            return "topic " + topic + " of the Kafka in " + userSettings.get(ClientFile.KEY);
        }
        String servers = inUse.getOrDefault("bootstrap.servers", ProducerSettings.DEFAULT_SERVERS);
        return "topic " + topic + " at " + credentials.removeFrom(servers);
    }

    @Override
    public String trouble() {
        Throwable cause = failure;
        Map<String, String> settings = inUse;
        String trouble;
        if (cause == null || KafkaFaults.root(cause) instanceof TimeoutException) {
            // A time-out says nothing of its cause, but the client's last warning does.
            String warning = KafkaLogCapture.lastWarning();
            trouble = warning == null ? "the broker does not answer" : KafkaFaults.clean(warning, settings);
        } else {
            trouble = KafkaFaults.describe(cause, settings);
            if (cause instanceof NoClassDefFoundError || (failedToStart && Logins.namePlugin(settings))) {
                trouble += ". " + Logins.PLUGIN_ADVICE;
            }
        }
        return credentials.removeFrom(trouble);
    }

    @Override
    public void close() {
        Producer<String, byte[]> open = producer;
        producer = null;
        if (open != null) {
            open.close(Duration.ZERO);
        }
    }

    private Producer<String, byte[]> producer() throws IOException {
        if (producer == null) {
            failedToStart = true;
            inUse = ClientFile.merge(userSettings);
            Map<String, Object> settings = ProducerSettings.merge(inUse, clientId);
            if (withoutNativeCompression) {
                settings.put("compression.type", "gzip");
            }
            producer = new KafkaProducer<>(settings, new StringSerializer(), new ByteArraySerializer());
            failedToStart = false;
        }
        return producer;
    }

    private static boolean findsUs(@Nullable ClassLoader loader) {
        try {
            return Class.forName(KafkaTransport.class.getName(), false, loader) == KafkaTransport.class;
        } catch (ClassNotFoundException | LinkageError e) {
            return false;
        }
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
