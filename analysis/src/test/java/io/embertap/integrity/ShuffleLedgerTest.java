package io.embertap.integrity;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.integrity.ReadOutcome.Differs;
import io.embertap.integrity.ReadOutcome.Unchecked;
import io.embertap.integrity.ReadOutcome.Verified;
import io.embertap.protocol.CheckGap;
import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import io.embertap.testing.Digests;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ShuffleLedgerTest {
    private final Map<Integer, MapAttempts> maps = new HashMap<>();

    @BeforeEach
    void twoMapsWrite() {
        add(Digests.write(0, 0, 10, 2, 100));
        add(Digests.write(0, 1, 11, 3, 20));
    }

    @Test
    void changedLostAndRepeatedRowsDiffer() {
        assertThat(check(5, 120, 10, 12)).isEqualTo(new Verified());
        assertThat(check(5, 121, 10, 12)).returns(5L, ShuffleLedgerTest::rowsWritten);
        assertThat(check(4, 120, 10, 12)).returns(5L, ShuffleLedgerTest::rowsWritten);
        assertThat(check(8, 140, 10, 12)).returns(5L, ShuffleLedgerTest::rowsWritten);
    }

    @Test
    void aReadIsHeldToTheAttemptThatItFetched() {
        add(Digests.write(0, 1, 30, 4, 7));

        assertThat(check(5, 120, 10, 12)).isEqualTo(new Verified());
        assertThat(check(6, 107, 10, 11, 30, 31)).isEqualTo(new Verified());
        assertThat(check(5, 120, 10, 11, 30, 31)).returns(6L, ShuffleLedgerTest::rowsWritten);
    }

    @Test
    void anAttemptThatWasNeverReportedLeavesTheReadUnchecked() {
        assertThat(check(6, 107, 10, 11, 30, 31)).isEqualTo(new Unchecked(CheckGap.WRITE_MISSING));
    }

    @Test
    void aBlockThatWasNeverFetchedCountsOnlyIfNoEventWasLost() {
        ShuffleRead read = Digests.read(0, 2, 2, 100, 10, 11);

        assertThat(ledger().check(read, true)).returns(5L, ShuffleLedgerTest::rowsWritten);
        assertThat(ledger().check(read, false)).isEqualTo(new Unchecked(CheckGap.WRITE_MISSING));
    }

    @Test
    void anEmptyBlockNeedNotBeFetched() {
        add(Digests.write(0, 2, 12, 0, 0));

        assertThat(ledger().check(Digests.read(0, 3, 5, 120, 10, 12), true)).isEqualTo(new Verified());
    }

    @Test
    void valuesThatCouldNotBeHashedAreNoPass() {
        ShuffleRead read = Digests.read(0, 2, 5, 120, 10, 12);
        read.opaqueValues = true;

        assertThat(ledger().check(read, true)).isEqualTo(new Unchecked(CheckGap.COUNT_ONLY));
    }

    private ReadOutcome check(long rows, long sum, long... mapIdRanges) {
        return ledger().check(Digests.read(0, 2, rows, sum, mapIdRanges), true);
    }

    @Test
    void aBlockThatIsMissingWholeNamesItsWriterAlone() {
        assertThat(check(2, 100, 10, 12)).isEqualTo(new Differs(5, 2, List.of("of-map-1")));
        assertThat(check(5, 121, 10, 12)).isEqualTo(new Differs(5, 5, List.of("of-map-0", "of-map-1")));
    }

    private static long rowsWritten(ReadOutcome outcome) {
        return ((Differs) outcome).rowsWritten();
    }

    private void add(ShuffleWrite write) {
        write.executorId = "of-map-" + write.mapIndex;
        maps.computeIfAbsent(write.mapIndex, absent -> new MapAttempts()).add(write);
    }

    private ShuffleLedger ledger() {
        return new ShuffleLedger(List.copyOf(maps.values()));
    }
}
