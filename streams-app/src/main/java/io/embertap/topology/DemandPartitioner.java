package io.embertap.topology;

import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.streams.processor.StreamPartitioner;

/** Sends a cluster's demand to one partition, and each events partition's progress to all of them. */
final class DemandPartitioner implements StreamPartitioner<byte[], byte[]> {
    @Override
    @SuppressWarnings("removal") // It is still the interface's only abstract method.
    public Optional<Set<Integer>> partitions(String topic, byte[] cluster, byte[] message, int partitions) {
        return Optional.of(
                cluster.length == 0
                        ? IntStream.range(0, partitions).boxed().collect(Collectors.toSet())
                        : Set.of(of(cluster, partitions)));
    }

    static int of(byte[] key, int partitions) {
        return Utils.toPositive(Utils.murmur2(key)) % partitions;
    }
}
