package io.embertap.listener.support;

import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/**
 * Hashes memory with one multiplication for each word, in lanes that do not wait for each other. The last words are
 * hardly spread, so the hash must be mixed before it is summed, or two rows could trade values unseen.
 */
public final class WordHash {
    private static final long FACTOR = 0x9e3779b185ebca87L;
    private static final long JOIN = 0xc2b2ae3d27d4eb4fL;

    private WordHash() {}

    /** Takes an address as {@link Platform} does, and reads nothing outside it. */
    public static long of(@Nullable Object base, long offset, int length) {
        // The length counts, so that zeros do.
        long first = (length + 1L) * JOIN;
        if (length < 8) {
            return first + fewBytes(base, offset, length);
        }
        long second = FACTOR;
        long third = ~JOIN;
        long fourth = ~FACTOR;
        long end = offset + length;
        for (long at = offset; end - at > 32; at += 32) {
            first = step(first, 29, base, at);
            second = step(second, 31, base, at + 8);
            third = step(third, 33, base, at + 16);
            fourth = step(fourth, 35, base, at + 24);
        }
        // The last words may overlap earlier ones, which spares a loop whose length the processor cannot foresee.
        if (length > 16) {
            long at = end - Math.min(length, 32);
            first = step(first, 29, base, at);
            second = step(second, 31, base, at + 8);
        }
        return (first + second) + (step(third, 33, base, end - Math.min(length, 16)) + step(fourth, 35, base, end - 8));
    }

    /** Each lane has its own shift, or top bits that flip in two lanes would cancel in their sum. */
    private static long step(long lane, int shift, @Nullable Object base, long at) {
        long product = (lane + Platform.getLong(base, at)) * FACTOR;
        // After a rotation, a flipped top bit would still be one bit, which one in the next word could undo.
        return product ^ (product >>> shift);
    }

    private static long fewBytes(@Nullable Object base, long offset, int length) {
        if (length >= Integer.BYTES) {
            return (long) Platform.getInt(base, offset) << 32
                    | Integer.toUnsignedLong(Platform.getInt(base, offset + length - Integer.BYTES));
        } else if (length <= 0) {
            return 0;
        }
        return (Platform.getByte(base, offset) & 0xffL) << 16
                | (Platform.getByte(base, offset + length / 2) & 0xffL) << 8
                | (Platform.getByte(base, offset + length - 1) & 0xffL);
    }
}
