package io.embertap.examples;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.scheduler.SparkListenerInterface;
import org.apache.spark.sql.SparkSession;

/**
 * Plays the events of real queries to Embertap and to sparkMeasure in turns, and prints what each cost for a task. The
 * arguments are the tasks per second, the number of rounds, a script that sets up, and the queries.
 */
public final class ListenerRace {
    private static final String PEER = "ch.cern.sparkmeasure.KafkaSinkExtended";
    private static final int WARM_UP_TASKS = 300_000;
    private static final int WARM_UP_PACE = 25_000;
    private static final int ROUND_SECONDS = 4;

    /** Longer than any of them holds an event back. */
    private static final long DRAIN_MS = 800;

    private static final OperatingSystemMXBean SYSTEM =
            (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();

    private final String name;
    private final SparkListenerInterface listener;
    private long tasks;
    private long measuredTasks;
    private long threadNanos;
    private long otherNanos;

    private ListenerRace(String name, String className, SparkConf conf) throws ReflectiveOperationException {
        this.name = name;
        listener = Tape.listener(className, conf.clone().set("spark.sparkmeasure.kafkaTopic", name + ".events"));
    }

    public static void main(String[] arguments) throws IOException, InterruptedException, ReflectiveOperationException {
        SparkSession spark = SparkSession.builder().getOrCreate();
        Scripts.statements(arguments[2]).forEach(statement -> Scripts.run(spark, statement));
        Tape tape = new Tape();
        spark.sparkContext().addSparkListener(tape);
        Scripts.statements(arguments[3]).forEach(statement -> Scripts.run(spark, statement));
        SparkConf conf = spark.sparkContext().getConf();
        spark.stop();
        System.out.println("recorded=" + tape.tasks() + " distinct tasks");

        SparkConf zstd = conf.clone()
                .set("spark.sparkmeasure.kafka.compression.type", "zstd")
                .set("spark.sparkmeasure.kafka.linger.ms", "500")
                .set("spark.sparkmeasure.kafka.batch.size", "262144");
        List<ListenerRace> runners = Arrays.asList(
                new ListenerRace("embertap", "io.embertap.EmbertapListener", conf),
                new ListenerRace("sparkmeasure", PEER, conf),
                new ListenerRace("sparkmeasure-zstd", PEER, zstd));
        for (ListenerRace runner : runners) {
            while (runner.tasks < WARM_UP_TASKS) {
                tape.play(runner.listener, WARM_UP_PACE);
                runner.tasks += tape.tasks();
            }
        }
        // The compiler finishes what the warm-up gave it.
        Thread.sleep(5000);
        for (int round = 0; round < Integer.parseInt(arguments[1]); round++) {
            for (ListenerRace runner : runners) {
                runner.measure(tape, Integer.parseInt(arguments[0]));
            }
        }
        runners.forEach(ListenerRace::report);
        // The peer's producers would keep the JVM alive.
        System.exit(0);
    }

    private void measure(Tape tape, int tasksPerSecond) throws InterruptedException {
        long before = nanosOfOtherThreads();
        for (int played = 0; played < ROUND_SECONDS * tasksPerSecond; played += tape.tasks()) {
            threadNanos += tape.play(listener, tasksPerSecond);
            tasks += tape.tasks();
            measuredTasks += tape.tasks();
        }
        Thread.sleep(DRAIN_MS);
        otherNanos += nanosOfOtherThreads() - before;
    }

    /** Of this thread only the callbacks count. The rest of its time goes into keeping the pace. */
    private static long nanosOfOtherThreads() {
        return SYSTEM.getProcessCpuTime() - ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    }

    private void report() {
        System.out.println(name + ".tasks=" + tasks);
        System.out.println(name + ".threadNanos=" + threadNanos / measuredTasks);
        System.out.println(name + ".processNanos=" + (threadNanos + otherNanos) / measuredTasks);
    }
}
