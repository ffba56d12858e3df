package io.embertap.examples;

import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.SparkEnv;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;

/**
 * Prints the CPU time of tasks with Embertap's checks on, over that with them off. The arguments are the number of
 * rounds, a script that sets up, and the scripts to measure.
 */
public final class CheckCost extends SparkListener {
    private static final int WARM_UP_ROUNDS = 3;

    private final AtomicLong cpuNanos = new AtomicLong();
    private final SparkSession spark = SparkSession.builder().getOrCreate();

    private CheckCost() {}

    public static void main(String[] arguments) throws IOException, TimeoutException {
        CheckCost cost = new CheckCost();
        cost.spark.sparkContext().addSparkListener(cost);
        Scripts.statements(arguments[1]).forEach(statement -> Scripts.run(cost.spark, statement));
        for (String script : Arrays.asList(arguments).subList(2, arguments.length)) {
            cost.measure(script, Integer.parseInt(arguments[0]));
        }
        cost.spark.stop();
    }

    @Override
    public void onTaskEnd(SparkListenerTaskEnd end) {
        cpuNanos.addAndGet(
                end.taskMetrics().executorCpuTime() + end.taskMetrics().executorDeserializeCpuTime());
    }

    private void measure(String script, int rounds) throws IOException, TimeoutException {
        double[] ratios = new double[rounds];
        long plainNanos = 0;
        boolean checkedFirst = false;
        for (int round = -WARM_UP_ROUNDS; round < rounds; round++) {
            long[] nanos = new long[2];
            // Each statement runs both ways back to back, in turns, so that neither gains from a quiet moment.
            for (String statement : Scripts.statements(script)) {
                checkedFirst = !checkedFirst;
                nanos[checkedFirst ? 1 : 0] += cpuOf(statement, checkedFirst);
                nanos[checkedFirst ? 0 : 1] += cpuOf(statement, !checkedFirst);
            }
            checkedFirst = round % 2 == 0;
            if (round >= 0) {
                ratios[round] = (double) nanos[1] / nanos[0];
                plainNanos += nanos[0];
            }
        }
        Arrays.sort(ratios);
        System.out.printf(
                Locale.ROOT,
                "%s: median %.3f, from %.3f to %.3f, over %d rounds of %.1f CPU seconds%n",
                new File(script).getName(),
                ratios[rounds / 2],
                ratios[0],
                ratios[rounds - 1],
                rounds,
                plainNanos / 1e9 / rounds);
    }

    private long cpuOf(String statement, boolean checked) throws TimeoutException {
        // The shuffle manager reads this for each new shuffle.
        SparkEnv.get().conf().set("spark.embertap.enabled", String.valueOf(checked));
        spark.conf().set("spark.embertap.results.enabled", checked);
        spark.sparkContext().listenerBus().waitUntilEmpty();
        cpuNanos.set(0);
        Scripts.run(spark, statement);
        spark.sparkContext().listenerBus().waitUntilEmpty();
        return cpuNanos.get();
    }
}
