package io.embertap.stall;

import io.embertap.capacity.Capacity;
import io.embertap.capacity.Demand;
import io.embertap.driver.app.FindingType;
import io.embertap.finding.AffectedApp;
import io.embertap.finding.Finding;
import io.embertap.finding.Verdict;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One cluster at one moment.
 *
 * @param now the time up to which every partition's reports are in
 * @param stallAfterMs the threshold for apps that have no listener
 * @param firing the cluster's findings that are firing
 * @param capacity its latest snapshot, if that is fresh
 * @param fleetSilentAt when most apps of all clusters were last silent at once
 */
public record ClusterState(
        String name,
        long now,
        long stallAfterMs,
        List<Demand> apps,
        List<Finding> firing,
        ClusterMemory memory,
        @Nullable Capacity capacity,
        long capacityAt,
        long fleetSilentAt,
        ClusterHistory history) {
    ClusterState withoutCapacity() {
        return new ClusterState(name, now, stallAfterMs, apps, firing, memory, null, now, fleetSilentAt, history);
    }

    /** Whether an autoscaler may yet end a wait that has lasted so long. */
    boolean mayGrow(long waitedMs) {
        return history.mayGrow(waitedMs, now);
    }

    /** The verdicts that keep firing findings as they are while the watch is away, unless it stays away. */
    List<Verdict> unchanged(FindingType type) {
        return history.isRecent(now)
                ? firing(type).stream()
                        .map(finding -> new Verdict(
                                type,
                                finding.severity(),
                                finding.confidence(),
                                finding.appIds().stream()
                                        .map(id -> new AffectedApp("", id, name, finding.labels(), List.of()))
                                        .toList(),
                                finding.summary(),
                                finding.evidence(),
                                finding.remedy()))
                        .toList()
                : List.of();
    }

    List<Finding> firing(FindingType type) {
        return firing.stream().filter(finding -> finding.is(type)).toList();
    }

    Map<String, List<Demand>> appsBy(Function<Demand, String> key) {
        return apps.stream().collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList()));
    }
}
