package io.embertap.listener.threads;

import io.embertap.driver.config.ListenerSettings;
import io.embertap.driver.text.Scrubber;
import io.embertap.listener.support.Daemon;
import io.embertap.listener.support.ReportSink;
import io.embertap.listener.support.RunningTasks;
import io.embertap.protocol.PluginReport;
import io.embertap.protocol.Strings;
import io.embertap.protocol.ThreadSample;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.TaskMetrics;
import org.jspecify.annotations.Nullable;

/** Looks at one JVM's threads every few seconds, and reports deadlocks and tasks that stand still. */
public final class ThreadWatch {
    static final int MAX_SAMPLES = 4;

    private static final int MAX_FRAMES = 30;
    static final int MAX_FRAME_LENGTH = 200;
    private static final long MAX_REPORT_GAP_MS = 60_000;

    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private final Deadlocks deadlocks = new Deadlocks();
    private final RunningTasks tasks;
    private final String executorId;
    private final long intervalMs;
    private final ReportSink sink;
    private final Daemon thread = new Daemon("embertap-threads", "Embertap has stopped watching threads", this::run);
    private long stillMs;
    private long reportAtMs;

    /** By task id, as of the last look. */
    private Map<Long, Progress> progress = Collections.emptyMap();

    ThreadWatch(String executorId, long intervalMs, RunningTasks tasks, ReportSink sink) {
        this.executorId = executorId;
        this.intervalMs = intervalMs;
        this.tasks = tasks;
        this.sink = sink;
    }

    public static ThreadWatch start(ListenerSettings settings, String executorId, RunningTasks tasks, ReportSink sink) {
        ThreadWatch watch = new ThreadWatch(executorId, Math.max(1000, settings.heartbeatMs), tasks, sink);
        watch.thread.start();
        return watch;
    }

    public void stop() {
        thread.stop();
    }

    private void run() throws InterruptedException {
        while (true) {
            Thread.sleep(intervalMs);
            PluginReport report = new PluginReport();
            report.threads = look();
            if (!report.threads.isEmpty()) {
                sink.send(report);
            }
        }
    }

    /** Returns what is to be reported now. A deadlock is reported at every look, so that its end shows. */
    List<ThreadSample> look() {
        boolean allStill = allStandStill();
        stillMs = allStill ? stillMs + intervalMs : 0;
        reportAtMs = allStill ? reportAtMs : 0;

        Set<Long> deadlocked = deadlocks.look();
        if (!deadlocked.isEmpty()) {
            return sample(tasksFirst(deadlocked), true);
        } else if (!allStill || stillMs < reportAtMs) {
            return Collections.emptyList();
        }
        // Taking stacks pauses the JVM, so it is done ever more rarely.
        reportAtMs = stillMs + Math.min(stillMs, MAX_REPORT_GAP_MS);
        return sample(tasks.byThread().keySet(), false);
    }

    private boolean allStandStill() {
        Map<Long, Progress> before = progress;
        progress = new HashMap<>();
        boolean still = true;
        for (Map.Entry<Long, TaskContext> running : tasks.byThread().entrySet()) {
            TaskContext task = running.getValue();
            Progress known = before.getOrDefault(task.taskAttemptId(), new Progress());
            long cpuNanos = threads.isThreadCpuTimeSupported() ? threads.getThreadCpuTime(running.getKey()) : -1;
            still &= known.standsStill(task.taskMetrics(), cpuNanos);
            progress.put(task.taskAttemptId(), known);
        }
        return still && !progress.isEmpty();
    }

    private List<Long> tasksFirst(Set<Long> ids) {
        Set<Long> inTask = new HashSet<>(tasks.byThread().keySet());
        List<Long> sorted = new ArrayList<>(ids);
        sorted.sort(Comparator.comparing((Long id) -> !inTask.contains(id)).thenComparing(id -> id));
        return sorted;
    }

    private List<ThreadSample> sample(Collection<Long> ids, boolean deadlocked) {
        List<ThreadSample> samples = new ArrayList<>();
        for (ThreadInfo info : threads.getThreadInfo(
                ids.stream().limit(MAX_SAMPLES).mapToLong(id -> id).toArray(), MAX_FRAMES)) {
            if (info == null) {
                continue;
            }
            ThreadSample sample = new ThreadSample();
            sample.executorId = executorId;
            sample.deadlocked = deadlocked;
            sample.threadId = info.getThreadId();
            sample.name = Strings.clip(info.getThreadName(), Scrubber.INPUT_LIMIT);
            sample.state = info.getThreadState().name();
            sample.waitsFor = info.getLockName();
            sample.heldBy = info.getLockOwnerId() < 0 ? null : info.getLockOwnerId();
            for (StackTraceElement frame : info.getStackTrace()) {
                sample.stack.add(Strings.clip(frame.toString(), MAX_FRAME_LENGTH));
            }
            TaskContext task = tasks.byThread().get(info.getThreadId());
            if (task != null) {
                Progress known = progress.get(task.taskAttemptId());
                sample.taskId = task.taskAttemptId();
                sample.stageId = task.stageId();
                sample.cpuShare = known == null ? null : known.cpuShare;
            }
            samples.add(sample);
        }
        return samples;
    }

    private static final class Progress {
        @Nullable
        Double cpuShare;

        private long records = -1;
        private long cpuNanos = -1;
        private long lookedAt;

        boolean standsStill(TaskMetrics metrics, long cpuNanosNow) {
            long now = System.nanoTime();
            if (cpuNanos >= 0 && cpuNanosNow >= 0) {
                cpuShare = Math.min(1, Math.round(100.0 * (cpuNanosNow - cpuNanos) / (now - lookedAt)) / 100.0);
            }
            cpuNanos = cpuNanosNow;
            lookedAt = now;
            long before = records;
            records = metrics.inputMetrics().recordsRead()
                    + metrics.shuffleReadMetrics().recordsRead()
                    + metrics.shuffleWriteMetrics().recordsWritten()
                    + metrics.outputMetrics().recordsWritten();
            return records == before;
        }
    }
}
