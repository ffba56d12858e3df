package io.embertap.topology;

import io.embertap.protocol.KafkaNames;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.common.config.TopicConfig;

/** The names and settings of one installation's topics. All names start with the prefix and a dot. */
public record Topics(String prefix) {
    static final String RUN_STORE = "runs-v1";
    static final String CLUSTER_STORE = "clusters-v1";

    static final String RESULT_STORE = "results-v1";
    static final String WORKLOAD_STORE = "workloads-v1";

    /** Starts the keys of clusters' summaries in the watches topic. No cluster's name has it. */
    static final String SUMMARY_KEY = "summary\n";

    private static final String BROKER_TIME = "LogAppendTime";
    private static final int EVENT_PARTITIONS_PER_DEMAND_PARTITION = 4;

    /** A topic as it should be created. */
    public record Spec(String name, int partitions, Map<String, String> settings) {
        /** Some managed Kafkas, such as MSK Serverless and Express, refuse a topic that sets its segments' size. */
        public Optional<Spec> withBrokersSegments() {
            Map<String, String> fewer = new TreeMap<>(settings);
            return fewer.remove(TopicConfig.SEGMENT_BYTES_CONFIG) == null
                    ? Optional.empty()
                    : Optional.of(new Spec(name, partitions, fewer));
        }
    }

    public String events() {
        return KafkaNames.eventsTopic(prefix);
    }

    public String profiles() {
        return prefix + ".profiles";
    }

    public String recommendations() {
        return prefix + ".recommendations";
    }

    public String findings() {
        return prefix + ".findings";
    }

    public String costs() {
        return prefix + ".costs";
    }

    public String tuning() {
        return prefix + ".tuning";
    }

    /** The state of each cluster's watch, and its latest summary, which only the replica that runs it knows. */
    String watches() {
        return applicationId() + "-watches-v1";
    }

    public String deadLetters() {
        return prefix + ".dead-letters";
    }

    /** The consumer group, and the start of the transactional ids and the changelogs' names. */
    public String applicationId() {
        return KafkaNames.serviceGroup(prefix);
    }

    String demand() {
        return applicationId() + "-demand-v1";
    }

    /** Results on their way to the partition of their query and input. */
    String results() {
        return applicationId() + "-results-v1";
    }

    /** Their comparisons on the way back, partitioned as the events are. */
    String comparisons() {
        return applicationId() + "-comparisons-v1";
    }

    /** Finished runs on their way to the partition of their workload, and runs' usage to that of their cluster. */
    String workloads() {
        return applicationId() + "-workloads-v1";
    }

    String changelog(String store) {
        return applicationId() + "-" + store + "-changelog";
    }

    static int demandPartitions(int eventPartitions) {
        return Math.max(1, eventPartitions / EVENT_PARTITIONS_PER_DEMAND_PARTITION);
    }

    public List<Spec> all(int eventPartitions) {
        int few = demandPartitions(eventPartitions);
        return List.of(
                new Spec(events(), eventPartitions, keptFor(Duration.ofDays(3))),
                new Spec(profiles(), few, compacted()),
                new Spec(recommendations(), few, compacted()),
                new Spec(findings(), few, compacted()),
                new Spec(costs(), few, compacted()),
                new Spec(tuning(), few, compacted()),
                new Spec(watches(), 1, compacted()),
                new Spec(deadLetters(), 1, keptFor(Duration.ofDays(14))),
                new Spec(demand(), few, keptFor(Duration.ofDays(3))),
                new Spec(results(), few, keptFor(Duration.ofDays(3))),
                new Spec(comparisons(), eventPartitions, keptFor(Duration.ofDays(3))),
                new Spec(workloads(), few, keptFor(Duration.ofDays(3))),
                new Spec(changelog(WORKLOAD_STORE), few, compacted()),
                new Spec(changelog(RESULT_STORE), few, compacted()),
                new Spec(changelog(RUN_STORE), eventPartitions, compacted()),
                new Spec(changelog(CLUSTER_STORE), few, compacted()));
    }

    private static Map<String, String> keptFor(Duration retention) {
        return new TreeMap<>(Map.of(
                TopicConfig.CLEANUP_POLICY_CONFIG,
                TopicConfig.CLEANUP_POLICY_DELETE,
                TopicConfig.RETENTION_MS_CONFIG,
                String.valueOf(retention.toMillis()),
                TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG,
                BROKER_TIME));
    }

    /** Kafka never compacts the open segment, and each start reads these through, so segments are kept small. */
    private static Map<String, String> compacted() {
        return new TreeMap<>(Map.of(
                TopicConfig.CLEANUP_POLICY_CONFIG,
                TopicConfig.CLEANUP_POLICY_COMPACT,
                TopicConfig.SEGMENT_BYTES_CONFIG,
                String.valueOf(64 << 20)));
    }
}
