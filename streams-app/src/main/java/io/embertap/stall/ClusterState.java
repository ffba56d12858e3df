package io.embertap.stall;

import io.embertap.capacity.Demand;
import io.embertap.finding.Finding;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * One cluster at one moment.
 *
 * @param now the time up to which every partition's reports are in
 * @param firing the cluster's findings that are firing
 * @param leftDeadlockAt when each run last stopped being part of a deadlock, by run id
 */
public record ClusterState(long now, List<Demand> apps, List<Finding> firing, Map<String, Long> leftDeadlockAt) {
    List<Finding> firing(String type) {
        return firing.stream().filter(finding -> finding.type().equals(type)).toList();
    }

    Map<String, List<Demand>> appsBy(Function<Demand, String> key) {
        return apps.stream().collect(Collectors.groupingBy(key, TreeMap::new, Collectors.toList()));
    }
}
