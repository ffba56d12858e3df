package io.embertap.profile;

import io.embertap.protocol.Varints;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Counts of values, in buckets that are less than 1% wide. Every batch unpacks and packs ten of these for each stage, so
 * only the buckets between the least and the greatest value exist. A library's histogram starts from zero.
 */
final class Buckets {
    /** Each doubling has two to this power of buckets. */
    private static final int PRECISION_BITS = 7;

    private final int first;
    private final long[] counts;

    Buckets(long least, long greatest) {
        first = bucketOf(least);
        counts = new long[bucketOf(greatest) - first + 1];
    }

    void add(long value, long times) {
        counts[bucketOf(value) - first] += times;
    }

    void addPacked(byte[] packed) {
        ByteBuffer source = ByteBuffer.wrap(packed);
        for (int bucket = 0; source.hasRemaining(); ) {
            bucket += (int) Varints.read(source);
            counts[bucket - first] += Varints.read(source);
        }
    }

    /** For each bucket in use, its distance from the one before and its count. */
    byte[] pack() {
        byte[] packed = new byte[2 * Varints.MAX_BYTES + 3 * counts.length];
        int end = 0;
        int previous = 0;
        for (int index = 0; index < counts.length; index++) {
            if (counts[index] > 0) {
                packed =
                        packed.length - end < 2 * Varints.MAX_BYTES ? Arrays.copyOf(packed, 2 * packed.length) : packed;
                end = Varints.write(first + index - previous, packed, end);
                end = Varints.write(counts[index], packed, end);
                previous = first + index;
            }
        }
        return Arrays.copyOf(packed, end);
    }

    /** For each of some rising ranks, counted from 1, the greatest value of the bucket that holds it. */
    long[] valuesAt(long[] ranks) {
        long[] values = new long[ranks.length];
        int index = 0;
        long seen = counts[0];
        for (int next = 0; next < ranks.length; next++) {
            while (seen < ranks[next] && index < counts.length - 1) {
                seen += counts[++index];
            }
            int shift = Math.max(0, ((first + index) >> PRECISION_BITS) - 1);
            values[next] = ((first + index + 1L - ((long) shift << PRECISION_BITS)) << shift) - 1;
        }
        return values;
    }

    private static int bucketOf(long value) {
        int shift = Math.max(0, Long.SIZE - 1 - PRECISION_BITS - Long.numberOfLeadingZeros(value));
        return (shift << PRECISION_BITS) + (int) (value >>> shift);
    }
}
