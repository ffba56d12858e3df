package io.embertap.listener.flame;

import io.embertap.listener.support.ReportSink;
import io.embertap.protocol.PluginReport;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Samples the driver's threads that are using the CPU. Most of its hundreds only wait, and would drown the rest. */
public final class DriverSampler {
    private static final int MAX_THREADS = 16;

    /** A thread is busy if it has used a twentieth of a core since the last look. */
    private static final int BUSY_SHARE = 20;

    /** In local mode, tasks run in this JVM and have their own graphs. */
    private static final Pattern NOT_THE_DRIVERS = Pattern.compile("Executor task launch worker|embertap-flames");

    /** Java calls a thread runnable while it waits in one of these. */
    private static final Pattern NATIVE_WAIT = Pattern.compile("(?i).*(poll|wait|accept|select).*");

    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private final StageStacks stacks = new StageStacks();
    private final ReportSink link;
    private final Runnable everyFewSeconds;
    private final SamplingThread thread;
    private Map<Long, Long> cpuNanos = new HashMap<>();
    private long lookedAt = System.nanoTime();

    private DriverSampler(long intervalMs, ReportSink link, Runnable everyFewSeconds) {
        this.link = link;
        this.everyFewSeconds = everyFewSeconds;
        thread = new SamplingThread(intervalMs, this::sample, this::ship);
    }

    /** Its thread also runs {@code everyFewSeconds}. */
    public static DriverSampler start(long intervalMs, ReportSink link, Runnable everyFewSeconds) {
        DriverSampler sampler = new DriverSampler(intervalMs, link, everyFewSeconds);
        sampler.thread.start();
        return sampler;
    }

    public void stop() {
        thread.stop();
    }

    private void sample() {
        long[] busy = busyThreads();
        for (ThreadInfo info : busy.length == 0 ? new ThreadInfo[0] : threads.getThreadInfo(busy, Frames.MAX_DEPTH)) {
            StackTraceElement[] stack = info == null ? new StackTraceElement[0] : info.getStackTrace();
            if (stack.length > 0
                    && info.getThreadState() == Thread.State.RUNNABLE
                    && !(stack[0].isNativeMethod()
                            && NATIVE_WAIT.matcher(stack[0].getMethodName()).matches())) {
                stacks.add(StageStacks.DRIVER, Frames.of(stack));
            }
        }
    }

    /** Neither CPU times nor names need the JVM to stop, so an idle driver never does. */
    private long[] busyThreads() {
        long now = System.nanoTime();
        Map<Long, Long> before = cpuNanos;
        cpuNanos = new HashMap<>();
        List<Long> busy = new ArrayList<>();
        for (long id : threads.isThreadCpuTimeSupported() ? threads.getAllThreadIds() : new long[0]) {
            long used = threads.getThreadCpuTime(id);
            cpuNanos.put(id, used);
            if (busy.size() < MAX_THREADS && used - before.getOrDefault(id, used) > (now - lookedAt) / BUSY_SHARE) {
                ThreadInfo info = threads.getThreadInfo(id);
                if (info != null
                        && !NOT_THE_DRIVERS.matcher(info.getThreadName()).lookingAt()) {
                    busy.add(id);
                }
            }
        }
        lookedAt = now;
        return busy.stream().mapToLong(id -> id).toArray();
    }

    private void ship(boolean all) {
        PluginReport report = new PluginReport();
        report.stacks = stacks.drain(driver -> true);
        link.send(report);
        if (all) {
            everyFewSeconds.run();
        }
    }
}
