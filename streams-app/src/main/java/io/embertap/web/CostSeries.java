package io.embertap.web;

import static io.embertap.driver.config.Sizes.GIB;

import io.embertap.api.Costs;
import io.embertap.api.Hours;
import io.embertap.cost.Account;
import io.embertap.fleet.Accounts;
import io.embertap.fleet.CostQuery;
import io.embertap.page.PageFormat;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The series of the last seven days' costs. */
final class CostSeries {
    private static final int DAYS = 7;
    private static final int MAX_WORKLOADS = 100;
    private static final int MAX_TEAMS = 200;
    private static final double HOUR_SECONDS = 3600;
    private static final long AGE_PER_THOUSAND_MS = 10_000;
    private static final long MAX_AGE_MS = 300_000;

    private record Owner(String cluster, String team, String workload) {
        static Owner of(Account account) {
            return new Owner(account.cluster(), account.labels().getOrDefault("team", ""), account.workload());
        }
    }

    private final Accounts accounts;
    private Series latest = new Series();
    private long summedAt;

    CostSeries(Accounts accounts) {
        this.accounts = accounts;
    }

    /** Summing takes every account of the installation, so a large one does it less often than it is scraped. */
    synchronized Series at(long now) {
        if (Math.abs(now - summedAt) >= Math.min(MAX_AGE_MS, accounts.count() / 1000 * AGE_PER_THOUSAND_MS)) {
            latest = sum(now);
            summedAt = now;
        }
        return latest;
    }

    /** The cheaper workloads of a team are summed, so that totals stay whole. */
    private Series sum(long now) {
        Series series = new Series();
        CostQuery week = CostQuery.recent(CostQuery.WORKLOAD, DAYS, now);
        List<Owner> ranked = accounts.sum(week, any -> true, Owner::of, Owner::workload).entrySet().stream()
                .sorted(Comparator.comparingDouble(
                        line -> -line.getValue().held().weight()))
                .map(Map.Entry::getKey)
                .toList();
        Set<Owner> named = ranked.stream().limit(MAX_WORKLOADS).collect(Collectors.toSet());
        Set<String> teams =
                ranked.stream().map(Owner::team).distinct().limit(MAX_TEAMS).collect(Collectors.toSet());
        Function<Account, Owner> shown = account -> {
            Owner owner = Owner.of(account);
            return named.contains(owner)
                    ? owner
                    : new Owner(owner.cluster, teams.contains(owner.team) ? owner.team : "", Account.OTHERS);
        };
        accounts.sum(week, any -> true, shown, Owner::workload).forEach((owner, line) -> {
            Labels labels = Labels.of("cluster", owner.cluster, "team", owner.team, "workload", owner.workload);
            Hours held = line.held();
            series.gauge(
                    "week_core_seconds", "Core time held in the last 7 days", labels, HOUR_SECONDS * held.coreHours());
            series.gauge(
                    "week_memory_byte_seconds",
                    "Memory held in the last 7 days",
                    labels,
                    HOUR_SECONDS * GIB * held.memoryGibHours());
            series.gauge(
                    "week_gpu_seconds", "GPU time held in the last 7 days", labels, HOUR_SECONDS * held.gpuHours());
            if (held.price() != null) {
                series.gauge("week_price", "What all that costs at the service's prices", labels, held.price());
            }
            for (Costs.Waste waste : Costs.Waste.values()) {
                series.gauge(
                        "week_wasted_core_seconds",
                        "The part of that core time that was wasted",
                        labels.add("reason", PageFormat.word(waste)),
                        HOUR_SECONDS * waste.in(line).coreHours());
            }
        });
        return series;
    }
}
