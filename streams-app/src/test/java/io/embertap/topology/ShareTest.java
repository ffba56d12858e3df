package io.embertap.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShareTest {
    @ParameterizedTest
    @CsvSource({"2,1", "12,2", "12,3", "12,7", "100,50", "2,9"})
    void eachPartitionIsTickedByThreeReplicasOrAllAndEachReplicaTicks(int partitions, int replicas) {
        List<List<Integer>> ticked = IntStream.range(0, replicas)
                .mapToObj(rank -> new Share(Set.of(), partitions, rank, replicas).partitionsToTick())
                .toList();

        assertThat(ticked).allSatisfy(own -> assertThat(own).hasSizeBetween(1, 3 * (partitions / replicas + 1)));
        for (int partition = 0; partition < partitions; partition++) {
            assertThat(Collections.frequency(
                            ticked.stream().flatMap(List::stream).toList(), partition))
                    .isGreaterThanOrEqualTo(Math.min(3, replicas));
        }
    }
}
