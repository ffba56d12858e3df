package io.embertap.page;

import static io.embertap.protocol.TaskColumn.DISK_BYTES_SPILLED;
import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static io.embertap.protocol.TaskColumn.JVM_GC_TIME;
import static java.util.Objects.requireNonNullElse;

import io.embertap.api.AppDetail;
import io.embertap.api.ExecutorDetail;
import io.embertap.api.GpuDevice;
import io.embertap.api.GpuFigures;
import io.embertap.driver.app.ProcessSizes;
import io.embertap.driver.config.SparkSettings;
import io.embertap.finding.Words;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an app's page shows of its memory and its GPUs. */
public final class ResourceTables {
    private static final int MAX_ROWS = 8;
    private static final String UNKNOWN = "–";

    private ResourceTables() {}

    public static DataTable memory(AppDetail app) {
        List<ExecutorDetail> processes = app.executors().stream()
                .filter(process ->
                        process.peakHeapBytes() > 0 || process.totals().get(EXECUTOR_RUN_TIME) > 0)
                .sorted(Comparator.comparing((ExecutorDetail process) -> !process.driver())
                        .thenComparingLong(process -> -process.peakHeapBytes()))
                .toList();
        return new DataTable(
                List.of("Process", "Heap", "Peak", "In GC", "Spilled"),
                processes.stream()
                        .limit(MAX_ROWS)
                        .map(process -> heap(app, process))
                        .toList(),
                (processes.size() > MAX_ROWS ? "The fullest of " + PageFormat.count(processes.size()) + ". " : "")
                        + "Spark polls the heap every 10 s, and a peak includes garbage.");
    }

    public static List<Stat> gpuFigures(GpuFigures gpu) {
        return gpu.headlines().entrySet().stream()
                .map(figure ->
                        new Stat(Facts.label(figure.getKey()), Facts.number(figure.getKey(), figure.getValue()), ""))
                .toList();
    }

    public static DataTable gpus(AppDetail app) {
        List<GpuDevice> devices = requireNonNullElse(app.summary().gpuDevices(), List.of());
        return new DataTable(
                List.of("Device", "Mean utilisation", "Mean", "Memory", "Power", "Heat", "Throttled by"),
                devices.stream().limit(MAX_ROWS).map(ResourceTables::device).toList(),
                devices.size() > MAX_ROWS ? MAX_ROWS + " of " + devices.size() + " devices." : "");
    }

    private static DataTable.Entry heap(AppDetail app, ExecutorDetail process) {
        long size = process.driver()
                ? ProcessSizes.heap(new SparkSettings(app.settings()), "driver")
                : app.resources() == null ? 0 : app.resources().executorHeapBytes();
        long peak = process.peakHeapBytes();
        long runMs = process.totals().get(EXECUTOR_RUN_TIME);
        // A driver that was started without spark-submit has whatever heap its JVM was given.
        boolean sized = peak > 0 && peak <= size;
        return new DataTable.Entry(
                process.driver() ? "Driver" : "Executor " + process.executorId(),
                requireNonNullElse(process.host(), ""),
                sized
                        ? List.of(new DataTable.Bar(0, (double) peak / size, peak >= 0.95 * size ? "warning" : "used"))
                        : List.of(),
                List.of(
                        peak == 0 ? UNKNOWN : Words.bytes(peak) + (sized ? " of " + Words.bytes(size) : ""),
                        runMs == 0 ? UNKNOWN : Words.percent(process.totals().get(JVM_GC_TIME), runMs),
                        Words.bytes(process.totals().get(DISK_BYTES_SPILLED))));
    }

    private static DataTable.Entry device(GpuDevice device) {
        Long mean = device.meanUtilizationPercent();
        String throttles = String.join(", ", requireNonNullElse(device.throttledBy(), List.of()));
        return new DataTable.Entry(
                requireNonNullElse(device.name(), "GPU"),
                "Executor " + device.executorId() + (device.host() == null ? "" : " on " + device.host()),
                mean == null ? List.of() : List.of(new DataTable.Bar(0, mean / 100.0, "used")),
                List.of(
                        figure(mean, "%"),
                        device.memoryUsedBytes() == null ? UNKNOWN : Words.bytes(device.memoryUsedBytes()),
                        figure(device.powerWatts(), " W"),
                        figure(device.temperatureCelsius(), " °C"),
                        throttles.isEmpty() ? UNKNOWN : throttles.replace('_', ' ')));
    }

    private static String figure(@Nullable Number value, String unit) {
        return value == null ? UNKNOWN : Math.round(value.doubleValue()) + unit;
    }
}
