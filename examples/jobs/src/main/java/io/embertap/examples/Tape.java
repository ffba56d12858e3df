package io.embertap.examples;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.spark.SparkConf;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerInterface;
import org.apache.spark.scheduler.SparkListenerJobEnd;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.SparkListenerTaskStart;

/** Records the job, stage and task events of a real app, to play them to a listener again and again. */
final class Tape extends SparkListener {
    /** Events are played in bursts, so that reading the thread's clock adds nothing worth counting. */
    private static final int BURST_TASKS = 50;

    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    private final List<Consumer<SparkListenerInterface>> events = new ArrayList<>();
    private final BitSet taskEnds = new BitSet();

    @Override
    public void onJobStart(SparkListenerJobStart event) {
        events.add(listener -> listener.onJobStart(event));
    }

    @Override
    public void onJobEnd(SparkListenerJobEnd event) {
        events.add(listener -> listener.onJobEnd(event));
    }

    @Override
    public void onStageSubmitted(SparkListenerStageSubmitted event) {
        events.add(listener -> listener.onStageSubmitted(event));
    }

    @Override
    public void onStageCompleted(SparkListenerStageCompleted event) {
        events.add(listener -> listener.onStageCompleted(event));
    }

    @Override
    public void onTaskStart(SparkListenerTaskStart event) {
        events.add(listener -> listener.onTaskStart(event));
    }

    @Override
    public void onTaskEnd(SparkListenerTaskEnd event) {
        taskEnds.set(events.size());
        events.add(listener -> listener.onTaskEnd(event));
    }

    int tasks() {
        return taskEnds.cardinality();
    }

    /** Plays it all at no more than the given pace, and returns the CPU time of the callbacks. */
    long play(SparkListenerInterface listener, int tasksPerSecond) {
        long start = System.nanoTime();
        long cpuNanos = 0;
        long played = 0;
        for (int next = 0; next < events.size(); ) {
            LockSupport.parkNanos(start + TimeUnit.SECONDS.toNanos(played) / tasksPerSecond - System.nanoTime());
            long before = THREADS.getCurrentThreadCpuTime();
            for (long until = played + BURST_TASKS; played < until && next < events.size(); next++) {
                events.get(next).accept(listener);
                played += taskEnds.get(next) ? 1 : 0;
            }
            cpuNanos += THREADS.getCurrentThreadCpuTime() - before;
        }
        return cpuNanos;
    }

    /** Makes a listener as {@code spark.extraListeners} does. */
    static SparkListenerInterface listener(String className, SparkConf conf) throws ReflectiveOperationException {
        return Class.forName(className, true, Thread.currentThread().getContextClassLoader())
                .asSubclass(SparkListenerInterface.class)
                .getConstructor(SparkConf.class)
                .newInstance(conf);
    }
}
