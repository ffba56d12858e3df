package io.embertap.listener.shuffle;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.protocol.Hashes;
import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import java.util.List;
import org.junit.jupiter.api.Test;

class ShuffleMaskTest {
    @Test
    void sumsStillAddUpButAreNotTheRowsHashes() {
        ShuffleWrite cells = write();
        ShuffleWrite totals = write();
        totals.keepTotals(true);
        ShuffleRead read = new ShuffleRead();
        read.rows = 3;
        read.sum = 42 + 99;
        ShuffleWrite inAnotherApp = write();

        ShuffleMask mask = new ShuffleMask();
        List.of(cells, totals, read).forEach(mask::apply);
        new ShuffleMask().apply(inAnotherApp);

        assertThat(cells.sums).doesNotContain(42, 99, inAnotherApp.sums[0]);
        assertThat(read.sum).isEqualTo(cells.sums[0] + cells.sums[1]).isEqualTo(totals.sums[0]);
        assertThat(totals.sumLayout).isEqualTo(Hashes.layout(cells.sums));
        assertThat(cells.innerSums).doesNotContain(7, 8);
        assertThat(totals.innerSumLayout).isEqualTo(Hashes.layout(requireNonNull(cells.innerSums)));
    }

    private static ShuffleWrite write() {
        ShuffleWrite write = new ShuffleWrite();
        write.rows = new long[] {1, 2};
        write.sums = new long[] {42, 99};
        write.innerRows = new long[] {10, 20};
        write.innerSums = new long[] {7, 8};
        return write;
    }
}
