package io.embertap.protocol;

import java.io.Serializable;
import java.util.Arrays;

/**
 * A digest of rows that does not depend on their order. Finite floating-point values are kept apart from the rest: as
 * sums that move only a little when a value does, and by their bits where those must repeat.
 */
public final class ResultDigest implements Serializable {
    public static final int BUCKETS = 64;

    private static final long serialVersionUID = 1;
    private static final double FIXED_POINT = 0x1p40;

    /** In tolerances, for one bucket however full. Far above what rounding adds up to, and a wrong value still shows. */
    private static final double MAX_ALLOWANCE = 32;

    public long rows;

    /** The wrapping sum of the hashes of all but the finite floating-point values. */
    public long exact;

    /** The wrapping sum of the hashes of the finite floating-point values that depend on no order of rows. */
    public long floatBits;

    /** By bucket, the wrapping sum of signed logarithms, and how many. Both are empty if there were none. */
    public long[] floatSums = new long[0];

    public long[] floatCounts = new long[0];

    /** Adds a finite value. The hash of its place picks a bucket and a sign, so that errors seldom cancel. */
    public void addFloat(long place, double value) {
        makeBuckets();
        long amount = Math.round(Math.copySign(Math.log1p(Math.abs(value)), value) * FIXED_POINT);
        int bucket = (int) (place & (BUCKETS - 1));
        floatSums[bucket] += place < 0 ? -amount : amount;
        floatCounts[bucket]++;
    }

    public void add(ResultDigest other) {
        rows += other.rows;
        exact += other.exact;
        floatBits += other.floatBits;
        for (int bucket = 0; bucket < other.floatSums.length; bucket++) {
            makeBuckets();
            floatSums[bucket] += other.floatSums[bucket];
            floatCounts[bucket] += other.floatCounts[bucket];
        }
    }

    public boolean wellFormed() {
        return floatSums.length == floatCounts.length && (floatSums.length == 0 || floatSums.length == BUCKETS);
    }

    public boolean sameExactPart(ResultDigest other) {
        return rows == other.rows && exact == other.exact && Arrays.equals(floatCounts, other.floatCounts);
    }

    /** The tolerance is relative for values above 1 and absolute below. Rounding errors grow as the root of their number. */
    public boolean matches(ResultDigest other, double tolerance) {
        if (!sameExactPart(other)) {
            return false;
        }
        for (int bucket = 0; bucket < floatSums.length; bucket++) {
            double difference = Math.abs((floatSums[bucket] - other.floatSums[bucket]) / FIXED_POINT);
            if (difference > tolerance * Math.min(MAX_ALLOWANCE, Math.sqrt((double) floatCounts[bucket]))) {
                return false;
            }
        }
        return true;
    }

    private void makeBuckets() {
        if (floatSums.length == 0) {
            floatSums = new long[BUCKETS];
            floatCounts = new long[BUCKETS];
        }
    }
}
