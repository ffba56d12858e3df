package io.embertap.cost;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/**
 * The daily sums of the runs that share a cluster, a workload and their labels, in one month. It is a record of the costs topic.
 *
 * @param month such as {@code 2030-01}
 */
public record Account(String month, String cluster, String workload, Map<String, String> labels, List<DayUsage> days) {
    /** Where the runs go for whose workloads a month has no more room. */
    public static final String OTHERS = "(other workloads)";

    public String id() {
        return month + "-" + digest(cluster + "\n" + workload + "\n" + new TreeMap<>(labels));
    }

    /** The sign is 1 to book the days, and -1 to take them back. */
    public Account plus(int sign, List<DayUsage> more) {
        Map<Integer, DayUsage> sums = new TreeMap<>();
        days.forEach(day -> sums.put(day.day(), day));
        more.forEach(day -> sums.put(
                day.day(),
                sums.getOrDefault(day.day(), DayUsage.none(day.day())).plus(sign, day)));
        return new Account(
                month,
                cluster,
                workload,
                labels,
                sums.values().stream().filter(day -> !day.empty()).toList());
    }

    public static String digest(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8))
                .toString()
                .replace("-", "")
                .substring(16);
    }
}
