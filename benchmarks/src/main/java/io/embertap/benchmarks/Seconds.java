package io.embertap.benchmarks;

import java.util.List;
import java.util.Locale;

/** Measures times, and prints their spread. */
final class Seconds {
    private Seconds() {}

    static double since(long nanos) {
        return (System.nanoTime() - nanos) / 1e9;
    }

    /** Returns the median. */
    static double print(String name, List<Double> seconds) {
        double[] sorted =
                seconds.stream().mapToDouble(Double::doubleValue).sorted().toArray();
        System.out.printf(
                Locale.ROOT,
                "  %s: median %.3f s, p99 %.3f s, most %.3f s, of %d%n",
                name,
                sorted[sorted.length / 2],
                sorted[(int) Math.ceil(0.99 * sorted.length) - 1],
                sorted[sorted.length - 1],
                sorted.length);
        return sorted[sorted.length / 2];
    }
}
