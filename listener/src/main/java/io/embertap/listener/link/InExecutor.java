package io.embertap.listener.link;

import io.embertap.driver.config.ListenerSettings;
import io.embertap.listener.flame.TaskSampler;
import io.embertap.listener.gpu.GpuWatch;
import io.embertap.listener.support.Daemon;
import io.embertap.listener.support.Log;
import io.embertap.listener.support.ReportSink;
import io.embertap.listener.support.RunningTasks;
import io.embertap.listener.support.Settings;
import io.embertap.listener.threads.ThreadWatch;
import io.embertap.protocol.PartsInUse;
import io.embertap.protocol.PluginReport;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;

/** The plugin's half in each executor. Spark ends the executor when a plugin's start throws, and logs all else. */
public final class InExecutor implements ExecutorPlugin {
    private final RunningTasks tasks = new RunningTasks();
    private final List<Runnable> stops = new CopyOnWriteArrayList<>();

    @Override
    public void init(PluginContext context, Map<String, String> fromDriver) {
        try {
            ListenerSettings settings = Settings.of(context.conf());
            if (settings.enabled) {
                start(settings, context, new DriverSink(context));
            }
        } catch (Throwable fault) {
            Log.warn("Embertap's plugin is off, because it could not start: " + Log.describe(fault));
        }
    }

    private void start(ListenerSettings settings, PluginContext context, ReportSink driver) {
        PartsInUse started = new PartsInUse();
        stops.add(ThreadWatch.start(settings, context.executorID(), tasks, driver)::stop);
        started.withPlugin = 1;
        GpuWatch gpu = GpuWatch.start(settings, context, tasks, driver);
        if (gpu != null) {
            stops.add(gpu::stop);
            started.withGpuSampling = 1;
        }
        if (settings.flames) {
            stops.add(TaskSampler.start(settings.flameIntervalMs, tasks, driver)::stop);
            started.withFlames = 1;
        }
        PluginReport greeting = new PluginReport();
        greeting.started = started;
        // The first message looks up the driver, which the executor's start should not wait for.
        new Daemon("embertap-greeting", "Embertap's plugin cannot reach the driver", () -> driver.send(greeting))
                .start();
    }

    @Override
    public void onTaskStart() {
        if (!stops.isEmpty()) {
            tasks.started(TaskContext.get());
        }
    }

    @Override
    public void onTaskSucceeded() {
        tasks.ended();
    }

    @Override
    public void onTaskFailed(TaskFailedReason reason) {
        tasks.ended();
    }

    @Override
    public void shutdown() {
        stops.forEach(Runnable::run);
    }
}
