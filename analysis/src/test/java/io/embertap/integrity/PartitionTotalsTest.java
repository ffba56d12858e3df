package io.embertap.integrity;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PartitionTotalsTest {
    private static final int MAPS = 4;
    private static final int PARTITIONS = 3;

    @Test
    void theyConfirmEverySoundReadOfTheirAttemptsAndNothingThatTheLedgerWouldNot() {
        Random random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            List<MapAttempts> maps =
                    Stream.generate(MapAttempts::new).limit(MAPS).toList();
            PartitionTotals totals = new PartitionTotals();
            Consumer<ShuffleWrite> report = write -> {
                maps.get(write.mapIndex).add(write);
                totals.add(write);
            };
            IntStream.of(2, 0, 3, 1).forEach(map -> report.accept(write(map, 2L * map, random)));
            boolean rerun = random.nextBoolean();
            if (rerun) {
                report.accept(write(1, 3, random));
            }
            ShuffleRead read = readOfNewest(maps, random.nextInt(PARTITIONS));
            int damage = random.nextInt(8);
            switch (damage) {
                case 0 -> read.sum++;
                case 1 -> read.rows++;
                case 2 -> read.mapIdRanges = new long[] {0, 7};
                case 3 -> read.opaqueValues = true;
                case 4 -> read.endMap--;
                default -> {}
            }

            if (totals.confirm(read)) {
                assertThat(new ShuffleLedger(maps).check(read, true)).isInstanceOf(ReadOutcome.Verified.class);
            } else {
                assertThat(rerun || damage <= 4).isTrue();
            }
        }
    }

    @Test
    void theyConfirmNothingWhileAMapIsMissing() {
        PartitionTotals totals = new PartitionTotals();
        List<MapAttempts> maps = new ArrayList<>();
        for (int map : List.of(0, 2)) {
            ShuffleWrite write = write(map, map, new Random(1));
            totals.add(write);
            maps.add(new MapAttempts());
            maps.get(maps.size() - 1).add(write);
        }
        ShuffleRead read = readOfNewest(maps, 0);

        for (read.endMap = 2; read.endMap <= 3; read.endMap++) {
            assertThat(totals.confirm(read)).isFalse();
        }
    }

    private static ShuffleWrite write(int map, long mapId, Random random) {
        ShuffleWrite write = new ShuffleWrite();
        write.mapIndex = map;
        write.mapId = mapId;
        write.rows = random.longs(PARTITIONS, 0, 3).toArray();
        write.sums = Arrays.stream(write.rows).map(rows -> rows * 7).toArray();
        return write;
    }

    private static ShuffleRead readOfNewest(List<MapAttempts> maps, int partition) {
        List<ShuffleWrite> fetched = maps.stream()
                .map(map -> map.newestBefore(100))
                .filter(write -> write.rows[partition] > 0)
                .toList();
        ShuffleRead read = new ShuffleRead();
        read.endMap = MAPS;
        read.startPartition = partition;
        read.endPartition = partition + 1;
        read.rows = fetched.stream().mapToLong(write -> write.rows[partition]).sum();
        read.sum = fetched.stream().mapToLong(write -> write.sums[partition]).sum();
        BitSet ids = new BitSet();
        fetched.forEach(write -> ids.set((int) write.mapId));
        read.mapIdRanges = IntStream.range(0, 10)
                .filter(id -> ids.get(id) != (id > 0 && ids.get(id - 1)))
                .asLongStream()
                .toArray();
        return read;
    }
}
