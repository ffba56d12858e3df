package io.embertap.listener.gpu;

import io.embertap.driver.config.Sizes;
import io.embertap.protocol.GpuSample;
import io.embertap.protocol.Strings;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the CSV of {@code nvidia-smi --query-gpu} by its header. Anything but a plausible number is unknown. */
final class SmiOutput {
    private static final int MAX_DEVICES = 16;
    private static final int MAX_NAME_LENGTH = 80;
    private static final long MAX_MEBIBYTES = 1L << 24;
    private static final Pattern COMMA = Pattern.compile("\\s*,\\s*");
    private static final Pattern NUMBER = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?)(?: ?(?:%|MiB|W))?");
    private static final Pattern MASK = Pattern.compile("0x(\\p{XDigit}{1,16})");

    // NVML's bits. The others say that the device is idle, or that someone chose its clocks.
    private static final long POWER_CAP = 0x4;
    private static final long THERMAL = 0x20 | 0x40;
    private static final long HARDWARE = 0x8 | 0x80;

    private SmiOutput() {}

    /** Returns the devices by their index. */
    static Map<String, GpuSample> parse(String csv) {
        Map<String, GpuSample> devices = new LinkedHashMap<>();
        List<String> header = Collections.emptyList();
        for (String line : csv.split("\\R", -1)) {
            String[] cells = COMMA.split(line.trim(), -1);
            if (Arrays.asList(cells).contains("uuid")) {
                header = Stream.of(cells)
                        .map(name -> name.replaceAll(" \\[.*", "").replace("_throttle_", "_event_"))
                        .collect(Collectors.toList());
            } else if (cells.length == header.size() && devices.size() < MAX_DEVICES) {
                Map<String, String> row = new HashMap<>();
                for (int column = 0; column < cells.length; column++) {
                    row.put(header.get(column), cells[column]);
                }
                devices.put(row.getOrDefault("index", ""), sample(row));
            }
        }
        return devices;
    }

    private static GpuSample sample(Map<String, String> row) {
        GpuSample sample = new GpuSample();
        String uuid = text(row.get("uuid"));
        sample.uuid = uuid == null ? row.getOrDefault("index", "") : uuid;
        sample.name = text(row.get("name"));
        Double utilization = number(row.get("utilization.gpu"), 100);
        Double temperature = number(row.get("temperature.gpu"), 200);
        sample.utilizationPercent = utilization == null ? null : utilization.intValue();
        sample.temperatureCelsius = temperature == null ? null : temperature.intValue();
        sample.memoryUsedBytes = bytes(row.get("memory.used"));
        sample.memoryTotalBytes = bytes(row.get("memory.total"));
        sample.powerWatts = number(row.get("power.draw"), 10_000);
        sample.powerLimitWatts = number(row.get("power.limit"), 10_000);
        Matcher mask = MASK.matcher(row.getOrDefault("clocks_event_reasons.active", ""));
        sample.throttledBy = mask.matches() ? reasons(Long.parseUnsignedLong(mask.group(1), 16)) : null;
        return sample;
    }

    private static List<String> reasons(long mask) {
        List<String> reasons = new ArrayList<>();
        if ((mask & POWER_CAP) != 0) {
            reasons.add("power_cap");
        }
        if ((mask & THERMAL) != 0) {
            reasons.add("thermal");
        }
        if ((mask & HARDWARE) != 0) {
            reasons.add("hardware");
        }
        return reasons;
    }

    private static @Nullable String text(@Nullable String cell) {
        boolean unknown = cell == null || cell.isEmpty() || cell.startsWith("[") || cell.equals("N/A");
        return cell == null || unknown ? null : Strings.clip(cell, MAX_NAME_LENGTH);
    }

    private static @Nullable Long bytes(@Nullable String cell) {
        Double mebibytes = number(cell, MAX_MEBIBYTES);
        return mebibytes == null ? null : mebibytes.longValue() * Sizes.MIB;
    }

    private static @Nullable Double number(@Nullable String cell, long most) {
        Matcher number = NUMBER.matcher(cell == null ? "" : cell);
        return number.matches() && Double.parseDouble(number.group(1)) <= most ? Double.valueOf(number.group(1)) : null;
    }
}
