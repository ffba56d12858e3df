package io.embertap.cli.settings;

import static java.util.Objects.requireNonNullElse;

import io.embertap.analysis.AnalysisSettings;
import io.embertap.cluster.WatchedCluster;
import io.embertap.protocol.Durations;
import io.embertap.setup.Ports;
import io.embertap.topology.Topics;
import io.embertap.view.Fleet;
import io.embertap.web.WebSettings;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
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
        long metricsLingerMs,
        Map<String, WatchedCluster> clusters) {

    public static final String SERVERS = "kafka.bootstrap.servers";

    private static final String SERVER = "(\\w+://)?(\\[[\\w:.%]+]|[\\w.-]+):\\d{1,5}";

    private static final int BUILT_IN_PARTITIONS = 2;
    private static final int SHARED_PARTITIONS = 12;

    /** With {@code sharedKafka}, new topics are sized for an outside Kafka even if no address is set. */
    public static ServiceSettings from(RawSettings raw, boolean sharedKafka) {
        raw.includeKafkaFile(KafkaKeys::isOurs);
        boolean external = raw.matching(
                        SERVERS, "HOST:PORT, or several with commas", SERVER + "(\\s*,\\s*" + SERVER + ")*")
                .isPresent();
        AnalysisSettings defaults = AnalysisSettings.DEFAULTS;
        long stallAfterMs = millis(raw, "stall.after", defaults.stallAfterMs());
        ServiceSettings settings = new ServiceSettings(
                raw.kafka(),
                raw.number("broker.port", 0, Ports.HIGHEST).orElse(9092),
                raw.get("data.dir", "a path", ServiceSettings::path).orElseGet(() -> home().resolve(".embertap")),
                name(raw, "replica.id").orElse(null),
                HttpSettings.from(raw),
                new Topics(name(raw, "topic.prefix").orElse("embertap")),
                raw.number("topic.partitions", 1, 1000)
                        .orElse(external || sharedKafka ? SHARED_PARTITIONS : BUILT_IN_PARTITIONS),
                raw.number("topic.replicas", 1, 100).orElse(null),
                new AnalysisSettings(
                        stallAfterMs,
                        millis(raw, "lost.after", stallAfterMs),
                        millis(raw, "wrong.result.duration", defaults.wrongResultMs()),
                        millis(raw, "retention.runs", defaults.runRetentionMs()),
                        millis(raw, "retention.findings", defaults.findingRetentionMs()),
                        millis(raw, "retention.results", defaults.resultRetentionMs()),
                        raw.get("result.tolerance", "a number from 1e-11 to 0.1", ServiceSettings::tolerance)
                                .orElse(defaults.resultTolerance())),
                raw.number("list.max", 1, 10_000_000).orElse(Fleet.DEFAULT_MAX_OVER),
                raw.number("metrics.max.apps", 0, 100_000).orElse(2000),
                millis(raw, "metrics.linger", Duration.ofMinutes(5).toMillis()),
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

    private static Optional<String> name(RawSettings raw, String key) {
        return raw.matching(key, "up to 100 letters, digits, dots, dashes and underscores", "[\\w.-]{1,100}");
    }

    private static long millis(RawSettings raw, String key, long fallback) {
        return raw.<Long>get(key, "a duration of 1s or more with its unit, such as 90s, 2m or 7d", text -> {
                    Long millis = Durations.parseMillis(text);
                    return millis == null || millis < 1000 ? null : millis;
                })
                .orElse(fallback);
    }

    private static @Nullable Double tolerance(String text) {
        double share = text.matches("\\d{0,9}\\.?\\d{1,20}([eE]-?\\d{1,3})?") ? Double.parseDouble(text) : 0;
        return share >= 1e-11 && share <= 0.1 ? share : null;
    }

    /** No shell expands a tilde in a file, or after an equals sign. */
    static @Nullable Path path(String text) {
        try {
            return text.equals("~") || text.startsWith("~/")
                    ? Path.of(home().toString(), text.substring(1))
                    : Path.of(text);
        } catch (InvalidPathException e) {
            return null;
        }
    }

    private static Path home() {
        return Path.of(requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home")));
    }
}
