package io.embertap.topology;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.api.Checks;
import io.embertap.protocol.Batch;
import io.embertap.protocol.BatchCodec;
import io.embertap.protocol.Event;
import io.embertap.protocol.Hashes;
import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import io.embertap.testing.Digests;
import io.embertap.testing.FakeDriver;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A shuffle of 10,000 maps by 2,000 reducers, whose digests hold totals only. */
class LargeShuffleTest {
    private static final int MAPS = 10_000;
    private static final int REDUCERS = 2000;

    @RegisterExtension
    final Simulation cluster = new Simulation();

    private final List<ShuffleWrite> writes = new ArrayList<>();
    private final List<ShuffleRead> reads = new ArrayList<>();
    private long bytes;

    @BeforeEach
    void generate() {
        for (int partition = 0; partition < REDUCERS; partition++) {
            ShuffleRead read = Digests.read(0, MAPS, 0, 0);
            read.totalsOnly = true;
            read.maps = MAPS;
            read.partitions = REDUCERS;
            read.taskId = (long) MAPS + partition;
            read.taskPartition = partition;
            read.startPartition = partition;
            read.endPartition = partition + 1;
            reads.add(read);
        }
        for (int map = 0; map < MAPS; map++) {
            ShuffleWrite write = Digests.write(0, map, map, 0, 0);
            write.executorId = String.valueOf(map % 500);
            write.rows = new long[REDUCERS];
            write.sums = new long[REDUCERS];
            for (ShuffleRead read : reads) {
                long hash = Hashes.mix((long) map * REDUCERS + read.startPartition);
                write.rows[read.startPartition] = hash & 0xfff;
                write.sums[read.startPartition] = hash;
                read.rows += hash & 0xfff;
                read.sum += hash;
            }
            write.keepTotals(true);
            writes.add(write);
        }
    }

    @Test
    void isVerifiedWithUnderFiveMegabytesOfDigests() {
        assertThat(run().verified()).isEqualTo(REDUCERS);
        assertThat(bytes).isLessThan(5_000_000);
        assertThat(cluster.findingRecords).isEmpty();
        assertThat(cluster.storedKeys())
                .noneMatch(key -> key.startsWith("map-attempts") || key.startsWith("kept-reads"));
    }

    @Test
    void oneChangedRowPages() {
        reads.get(1234).sum++;

        assertThat(run().mismatched()).isEqualTo(REDUCERS);
        assertThat(cluster.firing())
                .singleElement()
                .satisfies(finding -> assertThat(finding.summary()).contains("rows changed"));
    }

    @Test
    void aStageThatReadOnlyPartOfItIsNeitherPassNorAlarm() {
        reads.remove(7);

        assertThat(run().unchecked()).containsExactly(Map.entry("partial_read", REDUCERS - 1L));
        assertThat(cluster.findingRecords).isEmpty();
    }

    @Test
    void aRangeThatSeveralTasksReadCountsOnce() {
        reads.add(again(reads.get(3), 0));

        assertThat(run().verified()).isEqualTo(REDUCERS + 1);
    }

    @Test
    void andMustBeTheSameEachTime() {
        reads.add(again(reads.get(3), 1));

        assertThat(run().mismatched()).isPositive();
    }

    private static ShuffleRead again(ShuffleRead read, long damage) {
        ShuffleRead copy = RowCodec.decode(RowCodec.encode(read), ShuffleRead.class);
        copy.taskId += REDUCERS;
        copy.taskPartition += REDUCERS;
        copy.sum += damage;
        return copy;
    }

    private Checks run() {
        FakeDriver driver = cluster.driver("large").start(Map.of());
        List<Event> digests =
                Stream.<Event>concat(writes.stream(), reads.stream()).toList();
        for (int from = 0; from < digests.size(); from += 500) {
            List<Event> batch = digests.subList(from, Math.min(digests.size(), from + 500));
            bytes += BatchCodec.encode(Batch.of(driver.run, "producer", 0, batch)).length;
            driver.send(batch.toArray(Event[]::new));
        }
        driver.stage(0, 1, 1);
        cluster.end(driver);
        return cluster.summary(driver).shuffleChecks();
    }
}
