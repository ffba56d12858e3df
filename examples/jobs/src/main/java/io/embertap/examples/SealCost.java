package io.embertap.examples;

import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.SparkSession;

/**
 * Prints the CPU time and the shuffled bytes of tasks with the seal on, over those with it off. The arguments are the
 * number of rounds, a script that sets up, and the scripts to measure.
 */
public final class SealCost extends SparkListener {
    private final AtomicLong cpuNanos = new AtomicLong();
    private final AtomicLong written = new AtomicLong();
    private final long[] bytes = new long[2];
    private final SparkSession spark = SparkSession.builder().getOrCreate();

    private SealCost() {}

    public static void main(String[] arguments) throws IOException, TimeoutException {
        SealCost cost = new SealCost();
        cost.spark.sparkContext().addSparkListener(cost);
        Scripts.statements(arguments[1]).forEach(statement -> Scripts.run(cost.spark, statement));
        for (String script : Arrays.asList(arguments).subList(2, arguments.length)) {
            Arrays.fill(cost.bytes, 0);
            PairedRounds.measure(script, Integer.parseInt(arguments[0]), cost::cpuOf);
            System.out.printf(Locale.ROOT, "  and %.2f times the bytes%n", (double) cost.bytes[1] / cost.bytes[0]);
        }
        cost.spark.stop();
    }

    @Override
    public void onTaskEnd(SparkListenerTaskEnd end) {
        cpuNanos.addAndGet(
                end.taskMetrics().executorCpuTime() + end.taskMetrics().executorDeserializeCpuTime());
        written.addAndGet(end.taskMetrics().shuffleWriteMetrics().bytesWritten());
    }

    private long cpuOf(String statement, boolean sealed) throws TimeoutException {
        spark.conf().set("spark.embertap.seal.enabled", sealed);
        spark.sparkContext().listenerBus().waitUntilEmpty();
        cpuNanos.set(0);
        written.set(0);
        Scripts.run(spark, statement);
        spark.sparkContext().listenerBus().waitUntilEmpty();
        bytes[sealed ? 1 : 0] += written.get();
        return cpuNanos.get();
    }
}
