package io.embertap.fleet;

import static java.util.Objects.requireNonNullElse;

import io.embertap.api.ClusterDetail;
import io.embertap.capacity.ClusterSummary;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The state of each cluster's watch and what it last saw, whichever replica runs it. */
public final class Watches {
    public static final String OK = "ok";
    private static final String STARTING = "starting";

    private final Map<String, String> states = new ConcurrentHashMap<>();
    private final Map<String, ClusterSummary> summaries = new ConcurrentHashMap<>();
    private volatile Set<String> configured = Set.of();

    /** The topic also holds the last state of watches that have since been removed. */
    public void expect(Set<String> clusters) {
        configured = Set.copyOf(clusters);
    }

    public void set(String cluster, @Nullable String state) {
        states.put(cluster, requireNonNullElse(state, OK));
    }

    public void set(ClusterSummary summary) {
        summaries.put(summary.name(), summary);
    }

    public List<ClusterDetail> all() {
        return configured.stream()
                .sorted()
                .flatMap(cluster -> get(cluster).stream())
                .toList();
    }

    public Optional<ClusterDetail> get(String cluster) {
        return configured.contains(cluster)
                ? Optional.of(
                        new ClusterDetail(cluster, states.getOrDefault(cluster, STARTING), summaries.get(cluster)))
                : Optional.empty();
    }

    /** The states of those that fail, by cluster. */
    public Map<String, String> failing() {
        Map<String, String> failing = new TreeMap<>(states);
        failing.entrySet().removeIf(watch -> watch.getValue().equals(OK) || !configured.contains(watch.getKey()));
        return failing;
    }
}
