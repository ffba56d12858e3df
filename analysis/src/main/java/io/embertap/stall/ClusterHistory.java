package io.embertap.stall;

import static java.util.Objects.requireNonNullElse;

import io.embertap.capacity.Amounts;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.Margin;
import io.embertap.capacity.WatchedApp;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a watched cluster has run and how it has grown, from one snapshot to the next. It is stored. */
public final class ClusterHistory {
    private static final int MAX_SHAPES = 200;
    private static final long GROWTH_WAIT_MS = 15 * 60_000;
    private static final long RECENT_MS = 3_600_000;

    List<Sighting> seen = List.of();

    /** The nearest deadlock, and the apps whose shape would make it. */
    @Nullable
    Margin margin;

    @Nullable
    Sighting nearest;

    @Nullable
    Long atRiskSince;

    private @Nullable Long snapshotAt;
    private long memoryBytes;
    private boolean hadWaiters;

    /** When it last grew while an app waited, or was promised a node. */
    private @Nullable Long grewAt;

    private long growthWaitMs;

    /** Takes a snapshot's apps, with their shapes. */
    public void observe(Capacity capacity, List<WatchedApp> apps, long now) {
        snapshotAt = now;
        boolean scales = noteGrowth(capacity, now);
        Map<String, Sighting> byKey = new TreeMap<>();
        seen.stream().filter(old -> now - old.seenAt() <= Sighting.KEPT_MS).forEach(old -> byKey.put(old.key(), old));
        Sighting.of(apps, now).forEach(fresh -> byKey.merge(fresh.key(), fresh, (old, later) -> later.after(old)));
        seen = byKey.values().stream()
                .sorted(Comparator.comparingLong(Sighting::seenAt).reversed())
                .limit(MAX_SHAPES)
                .toList();
        if (!hasForgottenNodes(capacity)) {
            findNearest(new Margins(capacity, seen, scales));
        }
        atRiskSince = margin != null && margin.atRisk() ? requireNonNullElse(atRiskSince, now) : null;
    }

    private void findNearest(Margins margins) {
        margin = null;
        nearest = null;
        for (Sighting kind : seen) {
            Margin found = margins.of(kind).orElse(null);
            if (found != null && (margin == null || Margins.NEAREST.compare(found, margin) < 0)) {
                margin = found;
                nearest = kind;
            }
        }
    }

    /** A watch that has just started knows the node groups only of the apps that run. */
    private boolean hasForgottenNodes(Capacity capacity) {
        Sighting kind = nearest;
        return kind != null
                && atRiskSince != null
                && seen.contains(kind)
                && capacity.nodes().stream()
                        .noneMatch(node -> node.groups().contains(kind.shape().executorGroup()));
    }

    /** Returns whether the cluster seems to have an autoscaler. */
    private boolean noteGrowth(Capacity capacity, long now) {
        long memory = capacity.nodes().stream()
                .mapToLong(node -> node.usable().get(Amounts.MEMORY))
                .sum();
        boolean promised = capacity.watchedApps().stream()
                .anyMatch(app -> app.request() != null && app.request().state() == WatchedApp.Wait.SCALING_UP);
        if (promised || (hadWaiters && memoryBytes > 0 && memory > memoryBytes)) {
            grewAt = now;
        }
        memoryBytes = memory;
        hadWaiters = capacity.watchedApps().stream().anyMatch(app -> app.request() != null);
        boolean grew = grewAt != null && now - grewAt <= Sighting.KEPT_MS;
        Capacity.Yarn yarn = capacity.yarn();
        // Kubernetes' autoscalers say when they add a node, and YARN's do not.
        growthWaitMs =
                yarn == null ? 0 : requireNonNullElse(yarn.growthWaitMs(), grew || yarn.inCloud() ? GROWTH_WAIT_MS : 0);
        return yarn == null ? grew : growthWaitMs > 0;
    }

    boolean mayGrow(long waitedMs, long now) {
        return growthWaitMs > 0
                && isRecent(now)
                && (waitedMs < growthWaitMs || (grewAt != null && now - grewAt < growthWaitMs));
    }

    boolean isRecent(long now) {
        return snapshotAt != null && now - snapshotAt <= RECENT_MS;
    }

    public boolean atRisk() {
        return atRiskSince != null;
    }
}
