package io.embertap.config;

import io.embertap.analysis.AnalysisSettings;
import io.embertap.cluster.WatchedCluster;
import io.embertap.cost.Prices;
import io.embertap.topology.Topics;
import io.embertap.web.WebSettings;
import java.nio.file.Path;
import java.util.Map;
import org.apache.kafka.clients.CommonClientConfigs;
import org.jspecify.annotations.Nullable;

/**
 * Every setting of the service, checked.
 *
 * @param kafka for every Kafka client; without {@code bootstrap.servers} the built-in broker is used
 * @param replicaId the operator's name for a replica that comes back after each stop
 */
public record ServiceSettings(
        Map<String, String> kafka,
        int brokerPort,
        Path dataDirectory,
        @Nullable String replicaId,
        WebSettings web,
        Topics topics,
        int partitions,
        @Nullable Integer replicas,
        AnalysisSettings analysis,
        int maxListed,
        int maxAppsInMetrics,
        long maxMetricsBytes,
        long metricsLingerMs,
        Prices prices,
        Map<String, WatchedCluster> clusters) {

    private static final int BUILT_IN_PARTITIONS = 2;

    /** With {@code sharedKafka}, new topics are sized for an outside Kafka even if no address is set. */
    public static ServiceSettings from(RawSettings raw, boolean sharedKafka) {
        raw.includeKafkaFile(KafkaKeys::isOurs);
        boolean external = raw.find(ServiceKeys.SERVERS).isPresent() || sharedKafka;
        ServiceSettings settings = new ServiceSettings(
                raw.kafka(),
                raw.get(ServiceKeys.BROKER_PORT),
                raw.get(ServiceKeys.DATA_DIR),
                raw.find(ServiceKeys.REPLICA_ID).orElse(null),
                HttpSettings.from(raw),
                new Topics(raw.get(ServiceKeys.TOPIC_PREFIX)),
                external
                        ? raw.get(ServiceKeys.PARTITIONS)
                        : raw.find(ServiceKeys.PARTITIONS).orElse(BUILT_IN_PARTITIONS),
                raw.find(ServiceKeys.REPLICAS).orElse(null),
                AnalysisSettings.from(raw),
                raw.get(ServiceKeys.LIST_MAX),
                raw.get(ServiceKeys.METRICS_MAX_APPS),
                raw.get(ServiceKeys.METRICS_MAX_SIZE),
                raw.get(ServiceKeys.METRICS_LINGER),
                PriceSettings.from(raw),
                ClusterSettings.from(raw));
        raw.refuseUnknown(KafkaKeys.KNOWN);
        KafkaKeys.check(raw);
        return settings;
    }

    public boolean usesBuiltInBroker() {
        return !kafka.containsKey(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG);
    }

    /** The Kafka settings may hold passwords. */
    @Override
    public String toString() {
        return "ServiceSettings";
    }
}
