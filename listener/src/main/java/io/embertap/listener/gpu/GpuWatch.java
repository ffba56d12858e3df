package io.embertap.listener.gpu;

import io.embertap.driver.app.RapidsPlugin;
import io.embertap.driver.config.ListenerSettings;
import io.embertap.listener.support.Daemon;
import io.embertap.listener.support.Log;
import io.embertap.listener.support.ReportSink;
import io.embertap.listener.support.RunningTasks;
import io.embertap.protocol.GpuSample;
import io.embertap.protocol.PluginReport;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.resource.ResourceInformation;
import org.jspecify.annotations.Nullable;

/** Reads one executor's GPUs every few seconds, and notes which stages it was running. */
public final class GpuWatch {
    private static final long TIMEOUT_MS = 10_000;
    private static final long MAX_PAUSE_MS = 600_000;
    private static final int MAX_STAGES = 16;

    private final RunningTasks tasks;
    private final NvidiaSmi smi;
    private final String executorId;
    private final List<String> addresses;
    private final long intervalMs;
    private final ReportSink sink;
    private final Daemon thread = new Daemon("embertap-gpu", "Embertap has stopped sampling the GPU", this::run);

    GpuWatch(
            NvidiaSmi smi,
            String executorId,
            List<String> addresses,
            long intervalMs,
            RunningTasks tasks,
            ReportSink sink) {
        this.smi = smi;
        this.executorId = executorId;
        this.addresses = addresses;
        this.intervalMs = intervalMs;
        this.tasks = tasks;
        this.sink = sink;
    }

    /** Returns null if sampling is off. The GPUs of a machine say nothing of an app that uses none. */
    public static @Nullable GpuWatch start(
            ListenerSettings settings, PluginContext context, RunningTasks tasks, ReportSink sink) {
        ResourceInformation gpus = context.resources().get("gpu");
        List<String> addresses = gpus == null ? Collections.emptyList() : Arrays.asList(gpus.addresses());
        boolean usesGpu = !addresses.isEmpty() || RapidsPlugin.isEnabled(settings.spark);
        if (!(settings.gpuSampling == null ? usesGpu : settings.gpuSampling)) {
            return null;
        }
        String visible = System.getenv("CUDA_VISIBLE_DEVICES");
        GpuWatch watch = new GpuWatch(
                new NvidiaSmi(settings.gpuCommand, TIMEOUT_MS),
                context.executorID(),
                addresses.isEmpty() && visible != null && !visible.contains(",")
                        ? Collections.singletonList(visible)
                        : addresses,
                settings.gpuIntervalMs,
                tasks,
                sink);
        watch.thread.start();
        return watch;
    }

    public void stop() {
        thread.stop();
        smi.kill();
    }

    List<GpuSample> look() throws IOException, InterruptedException {
        Map<String, GpuSample> devices = smi.query();
        List<GpuSample> own = devices.entrySet().stream()
                .filter(device -> addresses.contains(device.getKey()) || addresses.contains(device.getValue().uuid))
                .map(Map.Entry::getValue)
                .collect(Collectors.toList());
        List<GpuSample> samples = own.isEmpty() ? new ArrayList<>(devices.values()) : own;
        List<GpuSample.Stage> stages = runningStages();
        for (GpuSample sample : samples) {
            sample.executorId = executorId;
            sample.intervalMs = intervalMs;
            sample.assigned = !own.isEmpty() || devices.size() == 1;
            sample.stages = stages;
        }
        return samples;
    }

    private List<GpuSample.Stage> runningStages() {
        Map<Integer, GpuSample.Stage> stages = new TreeMap<>();
        for (TaskContext task : tasks.byThread().values()) {
            GpuSample.Stage stage = new GpuSample.Stage();
            stage.stageId = task.stageId();
            stage.attemptId = task.stageAttemptNumber();
            stages.put(stage.stageId, stage);
        }
        return stages.values().stream().limit(MAX_STAGES).collect(Collectors.toList());
    }

    private void run() throws InterruptedException {
        long pauseMs = intervalMs;
        boolean warned = false;
        while (true) {
            Thread.sleep(pauseMs);
            try {
                PluginReport report = new PluginReport();
                report.gpus = look();
                sink.send(report);
                pauseMs = intervalMs;
            } catch (IOException failure) {
                if (!warned && !Thread.currentThread().isInterrupted()) {
                    Log.warn("Embertap cannot sample the GPU, and will try ever more rarely: " + failure.getMessage());
                }
                warned = true;
                pauseMs = Math.min(MAX_PAUSE_MS, 2 * pauseMs);
            }
        }
    }
}
