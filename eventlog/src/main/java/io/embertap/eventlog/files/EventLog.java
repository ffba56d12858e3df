package io.embertap.eventlog.files;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The files of one attempt of one app, in order.
 *
 * @param missingParts how many rolled files are known to be gone, or to have been compacted
 */
public record EventLog(String address, List<LogFile> parts, int missingParts) {
    private static final Pattern ROLLING = Pattern.compile("events_(\\d{1,9})_.*");
    private static final Pattern DATABRICKS = Pattern.compile(
            "eventlog(-\\d{4}-\\d\\d-\\d\\d--\\d\\d-\\d\\d(?:-\\d+)?)?(\\.(?:gz|zstd|zst|lz4|lzf|snappy))?");
    private static final String NEWEST = "newest";

    public long size() {
        return parts.stream().mapToLong(LogFile::size).sum();
    }

    /** Puts the rolled files of each directory together. Any other file is a log by itself. */
    static List<EventLog> among(List<LogFile> files) {
        Map<String, List<LogFile>> groups = new TreeMap<>();
        // With no dated file beside them, files that are just called eventlog may be of different apps.
        Set<String> rolledByDate = files.stream()
                .filter(file -> DATABRICKS.matcher(file.name()).matches()
                        && !position(file).equals(NEWEST))
                .map(EventLog::directory)
                .collect(Collectors.toSet());
        for (LogFile file : files) {
            boolean rolled = ROLLING.matcher(file.name()).matches()
                    || (DATABRICKS.matcher(file.name()).matches() && rolledByDate.contains(directory(file)));
            groups.computeIfAbsent(rolled ? directory(file) : file.address(), absent -> new ArrayList<>())
                    .add(file);
        }
        List<EventLog> logs = new ArrayList<>();
        groups.forEach((address, parts) ->
                logs.add(of(parts.size() == 1 ? parts.get(0).address() : address.isEmpty() ? "." : address, parts)));
        return logs;
    }

    private static String directory(LogFile file) {
        return file.address().substring(0, file.address().lastIndexOf('/') + 1);
    }

    private static EventLog of(String address, List<LogFile> files) {
        NavigableMap<String, LogFile> ordered = new TreeMap<>();
        // Of a file and its unpacked copy, either will do. A compacted file replaces the one of its number.
        files.stream().sorted(Comparator.comparing(LogFile::name)).forEach(file -> ordered.put(position(file), file));
        String compacted = ordered.descendingMap().entrySet().stream()
                .filter(part -> part.getValue().name().endsWith(".compact"))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(null);
        List<LogFile> parts = List.copyOf((compacted == null ? ordered : ordered.tailMap(compacted)).values());
        Matcher last = ROLLING.matcher(parts.get(parts.size() - 1).name());
        int missing = last.matches() ? Math.max(0, Integer.parseInt(last.group(1)) - parts.size()) : 0;
        return new EventLog(address, parts, missing + (compacted == null ? 0 : 1));
    }

    /** Databricks' newest file is the one without a date. */
    private static String position(LogFile file) {
        Matcher rolling = ROLLING.matcher(file.name());
        if (rolling.matches()) {
            return "0".repeat(9 - rolling.group(1).length()) + rolling.group(1);
        }
        Matcher databricks = DATABRICKS.matcher(file.name());
        return databricks.matches() && databricks.group(1) != null ? databricks.group(1) : NEWEST;
    }
}
