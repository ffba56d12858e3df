package io.embertap.listener.shuffle;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Base64;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The pickles are Python's own, of protocol 5. */
class PickleScannerTest {
    // [(1, [1, 2], 'text'), (2, [1, 2], 'text')], with the list and the text shared
    private static final byte[] BOTH = pickle("gAWVIAAAAAAAAABdlChLAV2UKEsBSwJljAR0ZXh0lIeUSwJoAWgCh5RlLg==");
    // [(1, [2, 1], 'text')]
    private static final byte[] FIRST = pickle("gAWVFwAAAAAAAABdlEsBXZQoSwJLAWWMBHRleHSUh5RhLg==");
    // [(2, [1, 2], 'text')]
    private static final byte[] SECOND = pickle("gAWVFwAAAAAAAABdlEsCXZQoSwFLAmWMBHRleHSUh5RhLg==");
    // [(2, [1, 3], 'text')]
    private static final byte[] OTHER = pickle("gAWVFwAAAAAAAABdlEsCXZQoSwFLA2WMBHRleHSUh5RhLg==");
    // [('a', [1, 2, 3]), ('b', [4])]
    private static final byte[] GROUPS = pickle("gAWVIAAAAAAAAABdlCiMAWGUXZQoSwFLAksDZYaUjAFilF2USwRhhpRlLg==");
    // [1.0, 0.3, 0.0]
    private static final byte[] ROUND = pickle("gAWVIAAAAAAAAABdlChHP/AAAAAAAABHP9MzMzMzMzNHAAAAAAAAAABlLg==");
    // [0.9999999999999999, 0.1 + 0.2, -5e-17]
    private static final byte[] DRIFTED = pickle("gAWVIAAAAAAAAABdlChHP+////////9HP9MzMzMzMzRHvIzSspfYibxlLg==");
    // [1.001, 0.3, 0.0]
    private static final byte[] OFF = pickle("gAWVIAAAAAAAAABdlChHP/AEGJN0vGpHP9MzMzMzMzNHAAAAAAAAAABlLg==");
    // [None, True, 300, -1, 2**70, b'x', bytearray(1), {1: 2}, {3}, frozenset([4]), (), (1, 2, 3, 4), range(2)]
    private static final byte[] OBJECTS = pickle(
            "gAWVZgAAAAAAAABdlChOiE0sAUr/////igkAAAAAAAAAAEBDAXiUlgEAAAAAAAAAAJR9lEsBSwJzj5QoSwOQKEsEkZQpKEsBSwJLA0sEdJSMCGJ1aWx0aW5zlIwFcmFuZ2WUk5RLAEsCSwGHlFKUZS4=");

    private final PickleScanner scanner = new PickleScanner(false);

    @Test
    void neitherCutsNorSharedObjectsNorOrderCount() {
        assertThat(sum(BOTH)).isEqualTo(sum(FIRST) + sum(SECOND)).isNotEqualTo(sum(FIRST) + sum(OTHER));
    }

    @Test
    void aFloatCountsWithoutItsLastDigits() {
        assertThat(sum(ROUND)).isEqualTo(sum(DRIFTED)).isNotEqualTo(sum(OFF));
    }

    @Test
    void eachElementIsARowUnlessItIsAGroup() {
        sum(OBJECTS);
        assertThat(scanner.rows).isEqualTo(13);
        sum(GROUPS);
        assertThat(scanner.rows).isEqualTo(2);

        PickleScanner grouped = new PickleScanner(true);
        assertThat(grouped.scan(GROUPS)).isTrue();
        assertThat(grouped.rows).isEqualTo(4);
    }

    @Test
    void aCutPickleIsRefusedAndLeavesNothingBehind() {
        long before = sum(BOTH);
        for (int length = 0; length < OBJECTS.length; length++) {
            assertThat(scanner.scan(Arrays.copyOf(OBJECTS, length))).isFalse();
        }
        assertThat(sum(BOTH)).isEqualTo(before);
    }

    @Test
    void damagedPicklesThrowNothing() {
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 20_000; round++) {
            byte[] damaged = OBJECTS.clone();
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            refused += scanner.scan(damaged) ? 0 : 1;
        }
        assertThat(refused).isGreaterThan(5_000);
    }

    @Test
    void endlessNestingIsRefusedRatherThanKept() {
        int lists = 200_000;
        byte[] nested = new byte[2 + lists + (lists - 1) + 1];
        nested[0] = (byte) 0x80;
        nested[1] = 5;
        Arrays.fill(nested, 2, 2 + lists, (byte) ']');
        Arrays.fill(nested, 2 + lists, nested.length, (byte) 'a');
        nested[nested.length - 1] = '.';

        assertThat(scanner.scan(nested)).isFalse();
    }

    private long sum(byte[] pickle) {
        assertThat(scanner.scan(pickle)).isTrue();
        return scanner.sum;
    }

    private static byte[] pickle(String base64) {
        return Base64.getDecoder().decode(base64);
    }
}
