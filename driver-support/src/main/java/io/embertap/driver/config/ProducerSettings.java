package io.embertap.driver.config;

import io.embertap.protocol.BatchCodec;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Merges the user's {@code spark.embertap.kafka.*} settings with ours. */
public final class ProducerSettings {
    public static final String DEFAULT_SERVERS = ListenerKeys.SERVERS.fallback;

    private ProducerSettings() {}

    public static Map<String, Object> merge(Map<String, String> user, String clientId) {
        Map<String, Object> settings = new HashMap<>();
        settings.put("bootstrap.servers", DEFAULT_SERVERS);
        settings.put("client.id", clientId);
        settings.put("acks", "all");
        // Batches carry their own numbers, and idempotence would need a further ACL on older brokers.
        settings.put("enable.idempotence", "false");
        settings.put("compression.type", "zstd");
        settings.put("compression.zstd.level", "1");
        settings.put("buffer.memory", String.valueOf(4 * BatchCodec.MAX_BYTES));
        settings.put("max.block.ms", "10000");
        settings.put("metadata.recovery.strategy", "rebootstrap");
        settings.put("enable.metrics.push", "false");
        settings.put("auto.include.jmx.reporter", "false");
        if (!user.containsKey("request.timeout.ms") && !user.containsKey("delivery.timeout.ms")) {
            settings.put("request.timeout.ms", "10000");
            settings.put("delivery.timeout.ms", "15000");
        }
        Map<String, String> translated = new HashMap<>(user);
        Logins.translate(translated);
        settings.putAll(translated);

        // The service finds a run by Kafka's default partitioning, and each batch is awaited before the next is made.
        settings.keySet()
                .removeAll(Arrays.asList(
                        "partitioner.class",
                        "partitioner.ignore.keys",
                        "transactional.id",
                        "key.serializer",
                        "value.serializer"));
        settings.put("linger.ms", "0");
        return settings;
    }
}
