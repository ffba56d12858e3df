package io.embertap.config;

import io.embertap.driver.config.Spelling;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.StreamsConfig;

/** Checks the names under {@code kafka.}, since Kafka's clients ignore a misspelt one. */
final class KafkaKeys {
    static final Set<String> KNOWN = Stream.of(
                    ProducerConfig.configNames(),
                    ConsumerConfig.configNames(),
                    AdminClientConfig.configNames(),
                    StreamsConfig.configDef().names())
            .flatMap(Set::stream)
            .collect(Collectors.toUnmodifiableSet());

    private static final Set<String> OURS = Set.of(
            "application.id",
            "application.server",
            "processing.guarantee",
            "state.dir",
            "group.id",
            "transactional.id",
            "isolation.level",
            "partitioner.class",
            "partitioner.ignore.keys");
    private static final Pattern CLIENT_PREFIX =
            Pattern.compile("^((main\\.|restore\\.|global\\.)?consumer|producer|admin)\\.");

    private KafkaKeys() {}

    static boolean isOurs(String name) {
        return OURS.contains(name);
    }

    static void check(RawSettings raw) {
        for (String key : raw.kafka().keySet()) {
            String name = CLIENT_PREFIX.matcher(key).replaceFirst("");
            if (isOurs(name)) {
                throw new SettingException(
                        raw.describe(RawSettings.KAFKA + key) + " cannot be set: the service sets it itself");
            }
            // A name that is like none of Kafka's is passed on: login and config plugins have keys of their own.
            String nearest = Spelling.nearest(name, KNOWN);
            if (Spelling.isTypoOf(name, nearest)) {
                throw raw.unknown(
                        RawSettings.KAFKA + key,
                        RawSettings.KAFKA + key.substring(0, key.length() - name.length()) + nearest);
            }
        }
    }
}
