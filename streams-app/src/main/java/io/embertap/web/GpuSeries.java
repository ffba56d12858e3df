package io.embertap.web;

import static io.embertap.protocol.TaskColumn.GPU_MAX_DEVICE_MEMORY_BYTES;
import static io.embertap.protocol.TaskColumn.GPU_RETRY_COUNT;
import static io.embertap.protocol.TaskColumn.GPU_SEMAPHORE_WAIT;
import static io.embertap.protocol.TaskColumn.GPU_SPILL_TO_HOST_BYTES;
import static io.embertap.protocol.TaskColumn.GPU_SPILL_TO_HOST_TIME;
import static io.embertap.protocol.TaskColumn.GPU_SPLIT_AND_RETRY_COUNT;
import static io.embertap.protocol.TaskColumn.GPU_TIME;
import static java.util.Objects.requireNonNullElse;

import io.embertap.api.AppSummary;
import io.embertap.api.GpuDevice;
import io.embertap.protocol.TaskColumn;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The series of one run's GPUs. What was not reported has no series. */
final class GpuSeries {
    private static final List<String> THROTTLE_REASONS = List.of("power_cap", "thermal", "hardware");
    private static final List<Figure> TOTALS = List.of(
            new Figure(GPU_SEMAPHORE_WAIT, "semaphore_wait_seconds", 1e3, "Time that tasks waited for the GPU"),
            new Figure(GPU_TIME, "held_seconds", 1e3, "Time that tasks held the GPU"),
            new Figure(GPU_RETRY_COUNT, "retries", 1, "Times that work was retried for want of GPU memory"),
            new Figure(GPU_SPLIT_AND_RETRY_COUNT, "splits", 1, "Times that input was split for want of GPU memory"),
            new Figure(GPU_SPILL_TO_HOST_TIME, "spill_seconds", 1e3, "Time spent moving data from the GPU to its host"),
            new Figure(GPU_SPILL_TO_HOST_BYTES, "spilled_bytes", 1, "Bytes moved from the GPU to its host"),
            new Figure(GPU_MAX_DEVICE_MEMORY_BYTES, "peak_memory_bytes", 1, "The most GPU memory that RAPIDS held"));

    private record Figure(TaskColumn column, String name, double perUnit, String help) {}

    private final Series series;
    private final Labels labels;

    private GpuSeries(Series series, Labels labels) {
        this.series = series;
        this.labels = labels;
    }

    static void add(Series series, Labels labels, AppSummary app) {
        for (Figure figure : TOTALS) {
            Long value = app.gpu() == null ? null : app.gpu().get(figure.column);
            if (value != null && figure.column.fold == TaskColumn.Fold.SUM) {
                series.counter("app_gpu_" + figure.name, figure.help, labels, value / figure.perUnit);
            } else if (value != null) {
                series.gauge("app_gpu_" + figure.name, figure.help, labels, value / figure.perUnit);
            }
        }
        // A device that was sampled before its executor's host was known is listed twice. A repeat would fail the
        // scrape.
        Set<Labels> seen = new HashSet<>();
        for (GpuDevice device : requireNonNullElse(app.gpuDevices(), List.<GpuDevice>of())) {
            if (device.current()) {
                Labels own = labels.merge(Labels.of(
                        "gpu",
                        device.uuid(),
                        "executor",
                        device.executorId(),
                        "model",
                        requireNonNullElse(device.name(), "")));
                if (seen.add(own)) {
                    new GpuSeries(series, own).addDevice(device);
                }
            }
        }
    }

    private void addDevice(GpuDevice device) {
        gauge("utilization_ratio", "The share of time in which a kernel ran", device.utilizationPercent(), 100);
        gauge("memory_used_bytes", "GPU memory in use, RAPIDS' whole pool included", device.memoryUsedBytes(), 1);
        gauge("memory_size_bytes", "The GPU's memory", device.memoryTotalBytes(), 1);
        gauge("power_watts", "The GPU's power draw", device.powerWatts(), 1);
        gauge("temperature_celsius", "The GPU's temperature", device.temperatureCelsius(), 1);
        List<String> reasons = device.throttledBy();
        if (reasons != null) {
            THROTTLE_REASONS.forEach(reason -> series.gauge(
                    "gpu_throttled",
                    "1 while this holds the GPU's clocks down",
                    labels.add("reason", reason),
                    reasons.contains(reason) ? 1 : 0));
        }
    }

    private void gauge(String name, String help, @Nullable Number value, double perUnit) {
        if (value != null) {
            series.gauge("gpu_" + name, help, labels, value.doubleValue() / perUnit);
        }
    }
}
