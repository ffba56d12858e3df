package io.embertap.examples;

import java.util.Arrays;
import java.util.Collections;
import java.util.Locale;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerInterface;
import org.jspecify.annotations.Nullable;

/**
 * Prints the wall time of a job of empty tasks with Embertap, and with a listener that does nothing, over that with no
 * listener. The arguments are the number of tasks and of rounds.
 */
public final class EmptyTasks {
    private static final int WARM_UP_ROUNDS = 2;

    /** Long enough for the listener to send what it holds, so that no other job pays for that. */
    private static final long SETTLE_MS = 600;

    private EmptyTasks() {}

    public static void main(String[] arguments)
            throws InterruptedException, ReflectiveOperationException, TimeoutException {
        int tasks = Integer.parseInt(arguments[0]);
        int rounds = Integer.parseInt(arguments[1]);
        JavaSparkContext spark = new JavaSparkContext(new SparkConf());
        SparkListenerInterface[] listeners = {
            null, Tape.listener("io.embertap.EmbertapListener", spark.getConf()), new SparkListener() {}
        };
        double[][] seconds = new double[listeners.length][rounds];
        for (int round = -WARM_UP_ROUNDS; round < rounds; round++) {
            for (int turn = 0; turn < listeners.length; turn++) {
                // Each goes first as often as the others.
                int which = Math.floorMod(round + turn, listeners.length);
                seconds[which][Math.max(0, round)] = secondsOf(spark, tasks, listeners[which]);
            }
        }
        System.out.printf(
                Locale.ROOT,
                "no listener: %.2f s a job%n",
                Arrays.stream(seconds[0]).sum() / rounds);
        print("Embertap", seconds[1], seconds[0]);
        print("an empty listener", seconds[2], seconds[0]);
        spark.stop();
    }

    private static double secondsOf(JavaSparkContext spark, int tasks, @Nullable SparkListenerInterface listener)
            throws InterruptedException, TimeoutException {
        System.gc();
        if (listener != null) {
            spark.sc().addSparkListener(listener);
        }
        long start = System.nanoTime();
        spark.parallelize(Collections.emptyList(), tasks).count();
        double seconds = (System.nanoTime() - start) / 1e9;
        spark.sc().listenerBus().waitUntilEmpty();
        if (listener != null) {
            spark.sc().removeSparkListener(listener);
        }
        Thread.sleep(SETTLE_MS);
        return seconds;
    }

    private static void print(String name, double[] with, double[] without) {
        double[] ratios = new double[with.length];
        Arrays.setAll(ratios, round -> with[round] / without[round]);
        Arrays.sort(ratios);
        double mean = Arrays.stream(ratios).sum() / ratios.length;
        double squares = Arrays.stream(ratios)
                .map(ratio -> (ratio - mean) * (ratio - mean))
                .sum();
        System.out.printf(
                Locale.ROOT,
                "%s: median %.3f, mean %.3f with a standard error of %.3f, over %d rounds%n",
                name,
                ratios[ratios.length / 2],
                mean,
                Math.sqrt(squares / (ratios.length - 1) / ratios.length),
                ratios.length);
    }
}
