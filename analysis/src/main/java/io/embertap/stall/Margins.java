package io.embertap.stall;

import io.embertap.capacity.Amounts;
import io.embertap.capacity.AppShape;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.DeadlockBound;
import io.embertap.capacity.DriverLimit;
import io.embertap.capacity.Margin;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sets the shapes that a cluster has run against its size and its limits on drivers. */
final class Margins {
    /** The one that most needs attention comes first. */
    static final Comparator<Margin> NEAREST = Comparator.comparing((Margin margin) -> !margin.atRisk())
            .thenComparing(margin -> margin.preventedBy() != null)
            .thenComparingDouble(margin -> -(double) margin.mostAtOnce() / margin.deadlockAt());

    private final Capacity capacity;
    private final List<Sighting> seen;
    private final boolean scales;
    private final DeadlockBound bounds;
    private final Map<String, List<Capacity.Quota>> quotas;
    private final Map<String, List<DriverLimit>> driverLimits;

    Margins(Capacity capacity, List<Sighting> seen, boolean scales) {
        this.capacity = capacity;
        this.seen = seen;
        this.scales = scales;
        bounds = new DeadlockBound(capacity.nodes());
        quotas = capacity.quotas().stream().collect(Collectors.groupingBy(Capacity.Quota::scope));
        driverLimits = capacity.driverLimits().stream().collect(Collectors.groupingBy(DriverLimit::namespace));
    }

    /** The fewest drivers of a shape that can deadlock a queue, by its nodes or by a quota. */
    static OptionalInt fewest(AppShape shape, String queue, Capacity capacity) {
        Margins margins = new Margins(capacity, List.of(), false);
        return IntStream.concat(
                        margins.bounds.onNodes(shape).stream(),
                        margins.over(queue, margins.quotas)
                                .flatMapToInt(quota -> margins.bounds.inQuota(quota.hard(), shape).stream()))
                .min();
    }

    Optional<Margin> of(Sighting kind) {
        List<Margin> margins = new ArrayList<>();
        bounds.onNodes(kind.shape()).ifPresent(bound -> margins.add(margin(kind, null, bound)));
        over(kind.queue(), quotas)
                .forEach(quota -> bounds.inQuota(quota.hard(), kind.shape())
                        .ifPresent(bound -> margins.add(margin(kind, quota, bound))));
        // An app that one driver blocks is too large, which no limit on drivers mends.
        return margins.stream().filter(margin -> margin.deadlockAt() > 1).min(NEAREST);
    }

    private Margin margin(Sighting kind, Capacity.@Nullable Quota quota, int bound) {
        List<Sighting> rivals = seen.stream()
                .filter(other ->
                        other.shape().covers(kind.shape()) && !other.shape().gang())
                .filter(other ->
                        quota == null || capacity.scopesOf(other.queue()).contains(quota.namespace()))
                .toList();
        // A queue is a share of the cluster, and grows with it. A namespace's quota does not.
        String preventedBy = kind.shape().gang()
                ? "gang scheduling"
                : limitBelow(bound, kind.shape().driver(), rivals)
                        .orElse(scales && (quota == null || capacity.yarn() != null) ? "an autoscaler" : null);
        return new Margin(
                kind.shape().driver().quantities(),
                kind.shape().executor().quantities(),
                quota == null ? Margin.NODES : quota.namespace() + "/" + quota.name(),
                rivals.stream().map(Sighting::queue).distinct().sorted().toList(),
                bound,
                (quota == null ? kind.inCluster() : kind.inQueue()).apps(),
                preventedBy);
    }

    /** Names the limits that together admit fewer drivers than the bound, if there are such. */
    private Optional<String> limitBelow(int bound, Amounts driver, List<Sighting> rivals) {
        List<List<Allowance>> byRival =
                rivals.stream().map(rival -> allowances(rival, driver)).toList();
        Optional<Allowance> overAll = byRival.get(0).stream()
                .filter(each -> each.drivers < bound && byRival.stream().allMatch(others -> others.contains(each)))
                .findFirst();
        if (overAll.isPresent() || byRival.stream().anyMatch(List::isEmpty)) {
            return overAll.map(Allowance::name);
        }
        List<Allowance> tightest = byRival.stream()
                .map(each -> Collections.min(each, Comparator.comparingLong(Allowance::drivers)))
                .distinct()
                .toList();
        return tightest.stream()
                                .mapToLong(each -> Math.min(bound, each.drivers))
                                .sum()
                        < bound
                ? Optional.of(tightest.stream()
                        .map(Allowance::name)
                        .distinct()
                        .limit(5)
                        .collect(Collectors.joining(", ")))
                : Optional.empty();
    }

    private List<Allowance> allowances(Sighting rival, Amounts driver) {

        // The Capacity scheduler lets a queue's first master past its share.
        long pastShare = capacity.yarn() != null && !capacity.yarn().fair() ? 1 : 0;
        return Stream.concat(
                        over(rival.queue(), driverLimits)
                                .filter(limit ->
                                        limit.driverClass().equals(rival.shape().driverClass()))
                                .map(limit -> new Allowance(
                                        limit.namespace(),
                                        limit.name(),
                                        Math.max(limit.share() == null ? 0 : pastShare, limit.admits(driver)))),
                        over(rival.queue(), quotas)
                                .map(quota -> new Allowance(
                                        quota.namespace(),
                                        quota.name(),
                                        quota.hard().holds(driver))))
                .toList();
    }

    /** The limits of a queue and its parents. Users' are left out, as a user's share for masters keeps within them. */
    private <T> Stream<T> over(String queue, Map<String, List<T>> byScope) {
        return capacity.scopesOf(queue).stream().flatMap(scope -> byScope.getOrDefault(scope, List.of()).stream());
    }

    private record Allowance(String scope, String name, long drivers) {}
}
