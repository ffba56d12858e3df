package io.embertap.driver.doctor;

import io.embertap.driver.config.KafkaFaults;
import io.embertap.driver.config.ProducerSettings;
import io.embertap.protocol.KafkaNames;
import java.util.Locale;
import java.util.Map;

/** The Kafka that is checked, and the names of Embertap's things in it. */
final class Target {
    final Map<String, String> kafka;
    final String topic;
    final String group;
    final int timeoutMs;

    Target(Map<String, String> kafka, String topicPrefix, int timeoutMs) {
        this.kafka = kafka;
        this.timeoutMs = timeoutMs;
        topic = KafkaNames.eventsTopic(topicPrefix);
        group = KafkaNames.serviceGroup(topicPrefix);
    }

    String servers() {
        return kafka.getOrDefault("bootstrap.servers", ProducerSettings.DEFAULT_SERVERS);
    }

    String protocol() {
        return kafka.getOrDefault("security.protocol", "PLAINTEXT").toUpperCase(Locale.ROOT);
    }

    boolean usesTls() {
        return protocol().endsWith("SSL");
    }

    /** The listener's own, but that they give up sooner. */
    Map<String, Object> adminSettings() {
        Map<String, Object> settings = ProducerSettings.merge(kafka, "embertap-doctor");
        for (String wait : new String[] {"request.timeout", "default.api.timeout"}) {
            settings.put(wait + ".ms", String.valueOf(timeoutMs));
        }
        // Kafka shortens this one by up to a fifth, at random.
        settings.put("socket.connection.setup.timeout.ms", String.valueOf(2 * timeoutMs));
        settings.put("socket.connection.setup.timeout.max.ms", String.valueOf(2 * timeoutMs));
        // Starting over would make the client forget the addresses that it was told.
        settings.put("metadata.recovery.strategy", "none");
        return settings;
    }

    /** The listener's own, as far as they can work here. */
    Map<String, Object> producerSettings() {
        Map<String, Object> settings = ProducerSettings.merge(kafka, "embertap-doctor");
        try {
            Class.forName("com.github.luben.zstd.Zstd", false, Target.class.getClassLoader());
        } catch (ClassNotFoundException withoutSpark) {
            // The compression libraries are Spark's, and not in the listener's jar.
            if (String.valueOf(settings.get("compression.type")).matches("zstd|lz4|snappy")) {
                settings.put("compression.type", "gzip");
            }
        }
        return settings;
    }

    String describe(Throwable failure) {
        return KafkaFaults.describe(failure, kafka) + ".";
    }
}
