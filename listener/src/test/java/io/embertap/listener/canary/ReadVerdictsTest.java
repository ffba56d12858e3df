package io.embertap.listener.canary;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.protocol.CheckGap;
import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReadVerdictsTest {
    private final ShuffleWrite first = write(0, 10, 20);
    private final ShuffleWrite second = write(1, 300, 400);

    @Test
    void aSpeculatedTaskCountsOnce() {
        ReadVerdicts verdicts =
                new ReadVerdicts(List.of(first, second, second, read(0, 310), read(1, 420), read(1, 420)));

        assertThat(verdicts.verified).isEqualTo(2);
        assertThat(verdicts.mismatched).isZero();
    }

    @Test
    void rowsInTheWrongPartitionMismatchThoughTheTotalsAgree() {
        assertThat(new ReadVerdicts(List.of(first, second, read(0, 420), read(1, 310))).mismatched)
                .isEqualTo(2);
    }

    @Test
    void totalsAreComparedForTheWholeStage() {
        first.keepTotals(true);
        second.keepTotals(true);

        assertThat(new ReadVerdicts(List.of(first, second, read(0, 310), read(1, 420))).verified)
                .isEqualTo(2);
        assertThat(new ReadVerdicts(List.of(first, second, read(0, 310), read(1, 421))).mismatched)
                .isEqualTo(2);
    }

    @Test
    void aMissingWriteIsNeitherAnAlarmNorAPass() {
        ReadVerdicts verdicts = new ReadVerdicts(List.of(first, read(0, 310), read(1, 420)));

        assertThat(verdicts.verified + verdicts.mismatched).isZero();
        assertThat(verdicts.gaps).containsExactly(CheckGap.WRITE_MISSING);
    }

    private static ShuffleWrite write(int map, long... sums) {
        ShuffleWrite write = new ShuffleWrite();
        write.mapIndex = map;
        write.rows = new long[] {1, 1};
        write.sums = sums;
        return write;
    }

    private static ShuffleRead read(int partition, long sum) {
        ShuffleRead read = new ShuffleRead();
        read.maps = 2;
        read.endMap = 2;
        read.startPartition = partition;
        read.endPartition = partition + 1;
        read.rows = 2;
        read.sum = sum;
        return read;
    }
}
