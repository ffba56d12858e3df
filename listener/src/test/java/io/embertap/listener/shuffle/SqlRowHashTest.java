package io.embertap.listener.shuffle;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damage must show in a sum of hashes, above all among plain values, whose changes cancel most easily. */
class SqlRowHashTest {
    private static final int ROWS = 24;
    private static final LongUnaryOperator[] VALUES = {
        n -> n + 1,
        n -> -n - 1,
        n -> (n + 1) << 32,
        n -> Double.doubleToLongBits((double) (n + 1)),
        n -> Double.doubleToLongBits((n % 2 == 0 ? 1 : -1) * Math.scalb(1.0, (int) (n / 2)))
    };

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 8, 9, 17})
    void everyZeroedSwappedLostOrRepeatedRowGivesASumOfItsOwn(int words) {
        for (LongUnaryOperator value : VALUES) {
            long[][] rows = new long[ROWS][];
            for (int row = 0; row < ROWS; row++) {
                rows[row] = LongStream.range((long) row * words, (row + 1L) * words)
                        .map(value)
                        .toArray();
            }
            // What each kind of damage adds to the sum. The first is none.
            List<Long> changes = new ArrayList<>();
            changes.add(0L);
            for (int row = 0; row < ROWS; row++) {
                long hash = hash(rows[row]);
                changes.add(-hash);
                changes.add(hash);
                changes.add(hash(new long[words]) - hash);
                for (int other = 0; other < row; other++) {
                    // One comes twice in place of the other, so that the count is right.
                    changes.add(hash(rows[other]) - hash);
                    addTrades(rows[row], rows[other], changes);
                }
                addChangesWithin(rows[row], changes);
            }

            assertThat(new HashSet<>(changes)).hasSize(changes.size());
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 7})
    void oneOrTwoFlippedBitsChangeTheHash(int words) {
        for (LongUnaryOperator value : VALUES) {
            long[] row = LongStream.range(0, words).map(value).toArray();
            Set<Long> hashes = new HashSet<>();
            for (int bit = 0; bit < Long.SIZE * words; bit++) {
                long[] flipped = with(row, bit / Long.SIZE, row[bit / Long.SIZE] ^ (1L << bit));
                hashes.add(hash(flipped));
                for (int other = 0; other < bit; other++) {
                    int word = other / Long.SIZE;
                    assertThat(hash(with(flipped, word, flipped[word] ^ (1L << other))))
                            .isNotEqualTo(hash(row));
                }
            }
            assertThat(hashes).hasSize(Long.SIZE * words).doesNotContain(hash(row));
        }
    }

    /** Two rows trade one column. Of two columns, trading either gives the same rows. */
    private static void addTrades(long[] one, long[] other, List<Long> changes) {
        for (int word = 0; word < (one.length > 2 ? one.length : one.length - 1); word++) {
            changes.add(
                    hash(with(one, word, other[word])) + hash(with(other, word, one[word])) - hash(one) - hash(other));
        }
    }

    /** One column is zeroed, or two change places. */
    private static void addChangesWithin(long[] row, List<Long> changes) {
        for (int word = 0; row.length > 1 && word < row.length; word++) {
            changes.add(hash(with(row, word, 0)) - hash(row));
            for (int other = 0; other < word; other++) {
                changes.add(hash(with(with(row, word, row[other]), other, row[word])) - hash(row));
            }
        }
    }

    private static long[] with(long[] row, int word, long value) {
        long[] changed = row.clone();
        changed[word] = value;
        return changed;
    }

    private static long hash(long[] words) {
        UnsafeRow row = new UnsafeRow(words.length - 1);
        row.pointTo(words, Platform.LONG_ARRAY_OFFSET, Long.BYTES * words.length);
        return SqlRowHash.of(row);
    }
}
