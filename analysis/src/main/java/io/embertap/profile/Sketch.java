package io.embertap.profile;

import java.util.Arrays;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The distribution of one metric, in bounded space. Quantiles are within 1%; the extremes are exact. */
public final class Sketch {
    private long count;
    private long min;
    private long max;

    /** Absent while all values are equal, as the zeroes of an unused metric are. */
    private byte @Nullable [] buckets;

    /** Many rules ask for them. */
    private transient @Nullable Quantiles quantiles;

    /** Takes many values at a time, none negative, since the buckets are unpacked and packed for each call. */
    public void addAll(long[] values) {
        if (values.length == 0) {
            return;
        }
        long newMin = count == 0 ? values[0] : min;
        long newMax = count == 0 ? values[0] : max;
        for (long value : values) {
            newMin = Math.min(newMin, value);
            newMax = Math.max(newMax, value);
        }
        if (newMin != newMax) {
            Buckets unpacked = unpack(newMin, newMax);
            for (long value : values) {
                unpacked.add(value, 1);
            }
            buckets = unpacked.pack();
        }
        quantiles = null;
        count += values.length;
        min = newMin;
        max = newMax;
    }

    public Quantiles quantiles() {
        if (quantiles == null) {
            long[] points = at(DoubleStream.of(0.25, 0.5, 0.75, 0.95));
            quantiles = new Quantiles(min, points[0], points[1], points[2], points[3], max);
        }
        return quantiles;
    }

    /** So many values that are spread as the real ones were, in rising order, with the largest last. */
    public long[] spread(int size) {
        return at(IntStream.range(0, size).mapToDouble(index -> index == size - 1 ? 1 : (index + 0.5) / size));
    }

    private long[] at(DoubleStream risingShares) {
        long[] ranks = risingShares
                .mapToLong(share -> (long) Math.ceil(Math.nextDown(share) * count))
                .toArray();
        long[] values = unpack(min, max).valuesAt(ranks);
        Arrays.setAll(values, index -> Math.min(max, values[index]));
        return values;
    }

    private Buckets unpack(long least, long greatest) {
        Buckets unpacked = new Buckets(least, greatest);
        if (buckets != null) {
            unpacked.addPacked(buckets);
        } else if (count > 0) {
            unpacked.add(min, count);
        }
        return unpacked;
    }

    /** The usual points of a distribution. */
    public record Quantiles(long min, long p25, long p50, long p75, long p95, long max) {}
}
