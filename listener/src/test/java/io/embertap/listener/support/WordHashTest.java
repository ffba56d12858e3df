package io.embertap.listener.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Set;
import org.apache.spark.unsafe.Platform;
import org.junit.jupiter.api.Test;

class WordHashTest {
    private static final int MARGIN = 19;

    @Test
    void theLengthAndEachByteCountAndNoByteAroundThem() {
        Set<Long> seen = new HashSet<>();
        for (int length = 0; length <= 140; length++) {
            long zeros = hash(new byte[length + 2 * MARGIN]);
            assertThat(seen.add(zeros)).isTrue();
            for (int at = -MARGIN; at < length + MARGIN; at++) {
                byte[] bytes = new byte[length + 2 * MARGIN];
                bytes[MARGIN + at] = (byte) 0x80;
                if (at < 0 || at >= length) {
                    assertThat(hash(bytes)).isEqualTo(zeros);
                } else {
                    assertThat(seen.add(hash(bytes))).as("%d of %d", at, length).isTrue();
                }
            }
        }
    }

    private static long hash(byte[] bytes) {
        return WordHash.of(bytes, (long) Platform.BYTE_ARRAY_OFFSET + MARGIN, bytes.length - 2 * MARGIN);
    }
}
