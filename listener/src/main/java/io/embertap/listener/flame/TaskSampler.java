package io.embertap.listener.flame;

import io.embertap.listener.support.ReportSink;
import io.embertap.listener.support.RunningTasks;
import io.embertap.protocol.PluginReport;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.TaskContext;

/** Samples the stacks of an executor's running tasks, whether they compute or wait. */
public final class TaskSampler {
    /** How long after a task's end its samples have left the executor. */
    public static final long SETTLE_MS = 2 * SamplingThread.MAX_SLEEP_MS;

    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private final RunningTasks tasks;
    private final StageStacks stacks = new StageStacks();
    private final ReportSink driver;
    private final SamplingThread thread;

    private TaskSampler(long intervalMs, RunningTasks tasks, ReportSink driver) {
        this.tasks = tasks;
        this.driver = driver;
        thread = new SamplingThread(intervalMs, this::sample, this::ship);
    }

    public static TaskSampler start(long intervalMs, RunningTasks tasks, ReportSink driver) {
        TaskSampler sampler = new TaskSampler(intervalMs, tasks, driver);
        sampler.thread.start();
        return sampler;
    }

    public void stop() {
        thread.stop();
        ship(true);
    }

    @SuppressWarnings("ReferenceEquality")
    private void sample() {
        Map<Long, TaskContext> running = new HashMap<>(tasks.byThread());
        if (running.isEmpty()) {
            return;
        }
        for (ThreadInfo info : threads.getThreadInfo(
                running.keySet().stream().mapToLong(id -> id).toArray(), Frames.MAX_DEPTH)) {
            TaskContext task = info == null ? null : running.get(info.getThreadId());
            // The thread may have gone on to another stage's task meanwhile.
            if (task != null && task == tasks.byThread().get(info.getThreadId())) {
                stacks.add(task.stageId(), Frames.of(info.getStackTrace()));
            }
        }
    }

    private void ship(boolean all) {
        PluginReport report = new PluginReport();
        report.stacks = stacks.drain(
                stageId -> all || tasks.byThread().values().stream().noneMatch(task -> task.stageId() == stageId));
        if (!report.stacks.isEmpty()) {
            driver.send(report);
        }
    }
}
