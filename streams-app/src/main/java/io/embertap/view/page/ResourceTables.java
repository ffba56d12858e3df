package io.embertap.view.page;

import static io.embertap.protocol.Sizes.GIB;
import static io.embertap.protocol.Sizes.MIB;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.finding.Words;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** What an app's page shows of its memory and its GPUs. */
public final class ResourceTables {
    private static final int MAX_ROWS = 8;
    private static final String HEAP_PEAK = "/peakMemory/JVMHeapMemory";
    private static final String UNKNOWN = "–";

    private ResourceTables() {}

    public static DataTable memory(JsonNode app) {
        List<JsonNode> processes = app.path("executors")
                .valueStream()
                .filter(process -> process.at(HEAP_PEAK).asLong() > 0
                        || process.path("executorRunTime").asLong() > 0)
                .sorted(Comparator.comparing((JsonNode process) -> !isDriver(process))
                        .thenComparingLong(process -> -process.at(HEAP_PEAK).asLong()))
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

    public static List<Stat> gpuFigures(JsonNode app) {
        return app.path("gpu")
                .propertyStream()
                .filter(figure ->
                        !figure.getKey().equals("sampledMs") && !figure.getKey().equals("timeMs"))
                .map(figure ->
                        new Stat(Facts.label(figure.getKey()), Facts.value(figure.getKey(), figure.getValue()), ""))
                .toList();
    }

    public static DataTable gpus(JsonNode app) {
        JsonNode devices = app.path("gpuDevices");
        return new DataTable(
                List.of("Device", "Mean utilisation", "Mean", "Memory", "Power", "Heat", "Throttled by"),
                devices.valueStream()
                        .limit(MAX_ROWS)
                        .map(ResourceTables::device)
                        .toList(),
                devices.size() > MAX_ROWS ? MAX_ROWS + " of " + devices.size() + " devices." : "");
    }

    private static DataTable.Entry heap(JsonNode app, JsonNode process) {
        long size = isDriver(process)
                ? AppPage.settings(app).bytes("spark.driver.memory", MIB, GIB)
                : app.at("/resources/executorHeapBytes").asLong();
        long peak = process.at(HEAP_PEAK).asLong();
        long runMs = process.path("executorRunTime").asLong();
        // A driver that was started without spark-submit has whatever heap its JVM was given.
        boolean sized = peak > 0 && peak <= size;
        return new DataTable.Entry(
                isDriver(process)
                        ? "Driver"
                        : "Executor " + process.path("executorId").asText(),
                process.path("host").asText(),
                sized
                        ? List.of(new DataTable.Bar(0, (double) peak / size, peak >= 0.95 * size ? "warning" : "used"))
                        : List.of(),
                List.of(
                        peak == 0 ? UNKNOWN : Words.bytes(peak) + (sized ? " of " + Words.bytes(size) : ""),
                        runMs == 0
                                ? UNKNOWN
                                : Words.percent(process.path("jvmGcTime").asLong(), runMs),
                        Words.bytes(process.path("diskBytesSpilled").asLong())));
    }

    private static DataTable.Entry device(JsonNode device) {
        JsonNode mean = device.path("meanUtilizationPercent");
        String throttles = device.path("throttledBy")
                .valueStream()
                .map(reason -> reason.asText().replace('_', ' '))
                .collect(Collectors.joining(", "));
        return new DataTable.Entry(
                device.path("name").asText("GPU"),
                "Executor " + device.path("executorId").asText()
                        + (device.has("host") ? " on " + device.path("host").asText() : ""),
                mean.isNumber() ? List.of(new DataTable.Bar(0, mean.asDouble() / 100, "used")) : List.of(),
                List.of(
                        figure(mean, "%"),
                        device.has("memoryUsedBytes")
                                ? Words.bytes(device.path("memoryUsedBytes").asLong())
                                : UNKNOWN,
                        figure(device.path("powerWatts"), " W"),
                        figure(device.path("temperatureCelsius"), " °C"),
                        throttles.isEmpty() ? UNKNOWN : throttles));
    }

    private static String figure(JsonNode value, String unit) {
        return value.isNumber() ? Math.round(value.asDouble()) + unit : UNKNOWN;
    }

    private static boolean isDriver(JsonNode process) {
        return process.path("executorId").asText().equals("driver");
    }
}
