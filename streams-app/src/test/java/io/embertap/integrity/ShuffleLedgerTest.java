package io.embertap.integrity;

import static org.assertj.core.api.Assertions.assertThat;

import io.embertap.integrity.ShuffleLedger.Differs;
import io.embertap.integrity.ShuffleLedger.Unchecked;
import io.embertap.integrity.ShuffleLedger.Verified;
import io.embertap.protocol.CheckGap;
import io.embertap.protocol.ShuffleRead;
import io.embertap.testing.Digests;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ShuffleLedgerTest {
    private final ShuffleLedger ledger = new ShuffleLedger();

    @BeforeEach
    void twoMapsWrite() {
        ledger.add(Digests.write(0, 0, 10, 2, 100));
        ledger.add(Digests.write(0, 1, 11, 3, 20));
    }

    @Test
    void changedLostAndRepeatedRowsDiffer() {
        assertThat(check(5, 120, 10, 12)).isEqualTo(new Verified());
        assertThat(check(5, 121, 10, 12)).isEqualTo(new Differs(5));
        assertThat(check(4, 120, 10, 12)).isEqualTo(new Differs(5));
        assertThat(check(8, 140, 10, 12)).isEqualTo(new Differs(5));
    }

    @Test
    void aReadIsHeldToTheAttemptThatItFetched() {
        ledger.add(Digests.write(0, 1, 30, 4, 7));

        assertThat(check(5, 120, 10, 12)).isEqualTo(new Verified());
        assertThat(check(6, 107, 10, 11, 30, 31)).isEqualTo(new Verified());
        assertThat(check(5, 120, 10, 11, 30, 31)).isEqualTo(new Differs(6));
    }

    @Test
    void anAttemptThatWasNeverReportedLeavesTheReadUnchecked() {
        assertThat(check(6, 107, 10, 11, 30, 31)).isEqualTo(new Unchecked(CheckGap.WRITE_MISSING));
    }

    @Test
    void aBlockThatWasNeverFetchedCountsOnlyIfNoEventWasLost() {
        ShuffleRead read = Digests.read(0, 2, 2, 100, 10, 11);

        assertThat(ledger.check(read, true)).isEqualTo(new Differs(5));
        assertThat(ledger.check(read, false)).isEqualTo(new Unchecked(CheckGap.WRITE_MISSING));
    }

    @Test
    void anEmptyBlockNeedNotBeFetched() {
        ledger.add(Digests.write(0, 2, 12, 0, 0));

        assertThat(ledger.check(Digests.read(0, 3, 5, 120, 10, 12), true)).isEqualTo(new Verified());
    }

    @Test
    void valuesThatCouldNotBeHashedAreNoPass() {
        ShuffleRead read = Digests.read(0, 2, 5, 120, 10, 12);
        read.opaqueValues = true;

        assertThat(ledger.check(read, true)).isEqualTo(new Unchecked(CheckGap.COUNT_ONLY));
    }

    private ShuffleLedger.Result check(long rows, long sum, long... mapIdRanges) {
        return ledger.check(Digests.read(0, 2, rows, sum, mapIdRanges), true);
    }
}
