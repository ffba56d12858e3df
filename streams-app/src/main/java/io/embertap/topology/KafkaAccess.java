package io.embertap.topology;

import static java.util.Objects.requireNonNull;

import io.embertap.driver.config.Logins;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.jspecify.annotations.Nullable;

/**
 * How to reach Kafka, and what to create there.
 *
 * @param client the operator's settings for every Kafka client, {@code bootstrap.servers} among them
 * @param partitions for an events topic that does not exist yet
 * @param replicas for new topics, or null for the broker's default
 */
public record KafkaAccess(
        Map<String, String> client,
        Topics topics,
        int partitions,
        @Nullable Integer replicas) {
    /** A fetch returns as soon as there are records, so a long wait only spares an idle broker. */
    static final int FETCH_WAIT_MS = 5000;

    public KafkaAccess {
        Logins.allowTokenSources(client);
    }

    public String servers() {
        return requireNonNull(client.get(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG));
    }

    Map<String, Object> clientSettings(String role) {
        Map<String, Object> settings = new HashMap<>();
        settings.put(CommonClientConfigs.CLIENT_ID_CONFIG, topics.applicationId() + "-" + role);
        settings.put(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, "false");
        settings.putAll(client);
        return settings;
    }

    /** The client settings may hold passwords. */
    @Override
    public String toString() {
        return servers();
    }
}
