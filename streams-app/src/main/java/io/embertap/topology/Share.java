package io.embertap.topology;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsMetadata;
import org.apache.kafka.streams.errors.InvalidStateStoreException;

/** One replica's part of the installation, as of the latest rebalance that it saw. */
record Share(Set<Integer> partitions, int allPartitions, int rank, int replicas) {
    /** So ticks go on while two replicas are away, and do not grow with the square of the installation. */
    private static final int TICKERS_PER_PARTITION = 3;

    static Share of(KafkaStreams streams, Replica replica, String eventsTopic, int allPartitions) {
        List<StreamsMetadata> all;
        try {
            all = streams.metadataForAllStreamsClients().stream()
                    .sorted(Comparator.comparing(StreamsMetadata::host).thenComparingInt(StreamsMetadata::port))
                    .toList();
        } catch (IllegalStateException | InvalidStateStoreException notRunning) {
            all = List.of();
        }
        int rank = all.stream().map(StreamsMetadata::hostInfo).toList().indexOf(replica.address());
        if (rank < 0) {
            return new Share(Set.of(), allPartitions, 0, 1);
        }
        Set<Integer> own = all.get(rank).topicPartitions().stream()
                .filter(partition -> partition.topic().equals(eventsTopic))
                .map(TopicPartition::partition)
                .collect(Collectors.toSet());
        return new Share(own, allPartitions, rank, all.size());
    }

    /** Listeners keep to Kafka's default partitioning, as the demand does. */
    boolean hasRun(String runId) {
        return partitions.contains(DemandPartitioner.of(runId.getBytes(UTF_8), allPartitions));
    }

    /** Always at least one, since a replica learns from its ticks whether it reaches Kafka. */
    List<Integer> partitionsToTick() {
        return IntStream.range(0, allPartitions)
                .filter(partition -> Math.floorMod(partition - rank, replicas) < TICKERS_PER_PARTITION
                        || partition == rank % allPartitions)
                .boxed()
                .toList();
    }
}
