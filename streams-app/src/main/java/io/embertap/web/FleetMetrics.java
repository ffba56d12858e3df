package io.embertap.web;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.embertap.api.AppSummary;
import io.embertap.driver.app.FindingType;
import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.fleet.Fleet;
import io.embertap.page.PageFormat;
import io.embertap.profile.RunProfile;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/** Reads the series of all findings, and of this replica's own runs, from the fleet at scrape time. */
public final class FleetMetrics implements MultiCollector {
    private static final int MAX_APP_IDS = 10;
    private static final long RECENT_MS = Duration.ofDays(1).toMillis();

    private final Fleet fleet;
    private final CostSeries costs;
    private final Supplier<Predicate<String>> ownRuns;
    private final int maxApps;
    private final long maxBytes;
    private final long lingerMs;
    private final String url;

    /** A run keeps its series for {@code lingerMs} after its last batch, so that even a short one gets scraped. */
    public FleetMetrics(
            Fleet fleet, Supplier<Predicate<String>> ownRuns, int maxApps, long maxBytes, long lingerMs, String url) {
        this.url = url;
        this.fleet = fleet;
        costs = new CostSeries(fleet.accounts());
        this.ownRuns = ownRuns;
        this.maxApps = maxApps;
        this.maxBytes = maxBytes;
        this.lingerMs = lingerMs;
    }

    @Override
    public MetricSnapshots collect() {
        return at(System.currentTimeMillis());
    }

    MetricSnapshots at(long now) {
        Series series = new Series();
        if (fleet.loaded()) {
            List<Finding> firing = fleet.findings().all(finding -> finding.state() == Finding.State.FIRING);
            addFindings(series, firing);
            series.addAll(costs.at(now));
            addOutcomes(series, fleet.apps().all(app -> app.outcome() != null && now - app.heardAt() < RECENT_MS));
            addApps(series, fleet.apps().all(app -> isRunning(app) || now - app.heardAt() < lingerMs), firing);
        }
        return series.snapshots();
    }

    private void addFindings(Series series, List<Finding> firing) {
        Map<Kind, Integer> counts = new LinkedHashMap<>();
        for (String type : FindingType.ids()) {
            for (Severity severity : Severity.values()) {
                counts.put(new Kind(type, severity), 0);
            }
        }
        for (Finding finding : firing) {
            Kind kind = new Kind(finding.type(), finding.severity());
            counts.merge(kind, 1, Integer::sum);
            String appIds = finding.appIds().stream().limit(MAX_APP_IDS).collect(Collectors.joining(","));
            Labels labels = kind.addTo(OwnerLabels.of(finding.labels()))
                    .merge(Labels.of(
                            "id",
                            finding.id(),
                            "confidence",
                            PageFormat.word(finding.confidence()),
                            "cluster",
                            finding.cluster(),
                            "app_ids",
                            appIds));
            series.gauge("finding_firing", "1 for each finding while it fires", labels, 1);
            series.gauge(
                    "finding_info",
                    "The names of a firing finding's apps, and its page",
                    Labels.of(
                            "id",
                            finding.id(),
                            "apps",
                            fleet.appNames(finding, MAX_APP_IDS),
                            "url",
                            url + "/findings/" + finding.id()),
                    1);
        }
        counts.forEach(
                (kind, count) -> series.gauge("findings", "Findings that are firing", kind.addTo(Labels.EMPTY), count));
    }

    private static void addOutcomes(Series series, List<AppSummary> ended) {
        ended.stream()
                .collect(Collectors.groupingBy(
                        app -> List.of(
                                app.cluster(), requireNonNull(app.outcome()).id(), requireNonNullElse(app.cause(), "")),
                        Collectors.counting()))
                .forEach((kind, runs) -> series.gauge(
                        "recent_runs",
                        "Runs that ended in the last 24 hours",
                        Labels.of("cluster", kind.get(0), "outcome", kind.get(1), "cause", kind.get(2)),
                        runs.doubleValue()));
    }

    private record Kind(String type, Severity severity) {
        Labels addTo(Labels labels) {
            return labels.merge(Labels.of("type", type, "severity", PageFormat.word(severity)));
        }
    }

    private void addApps(Series series, List<AppSummary> apps, List<Finding> firing) {
        apps.stream()
                .collect(Collectors.groupingBy(
                        AppSummary::cluster, Collectors.summingInt(app -> isRunning(app) ? 1 : 0)))
                .forEach((cluster, running) ->
                        series.gauge("apps_running", "Runs that are running", Labels.of("cluster", cluster), running));
        Set<String> troubled = new HashSet<>();
        for (Finding finding : firing) {
            for (String runId : Set.copyOf(finding.runIds())) {
                troubled.add(runId);
                series.gauge(
                        "finding_member",
                        "1 for each run of a firing finding",
                        Labels.of("id", finding.id(), "run_id", runId),
                        1);
            }
        }
        Predicate<String> owned = ownRuns.get();
        List<AppSummary> own =
                apps.stream().filter(app -> owned.test(app.runId())).toList();
        List<Shown> shown = withinLimits(own, troubled);
        // The client sorts each metric's series, which is quick if they come in its order.
        shown.stream()
                .sorted(Comparator.comparing(app -> app.series.firstLabels()))
                .forEach(app -> series.addAll(app.series));
        series.gauge(
                "apps_omitted",
                "This replica's runs that have no series because of metrics.max.apps or metrics.max.size",
                Labels.EMPTY,
                own.size() - shown.size());
    }

    private record Shown(Series series, long bytes, int rank) {}

    private List<Shown> withinLimits(List<AppSummary> apps, Set<String> troubled) {
        ToIntFunction<AppSummary> rank = app -> troubled.contains(app.runId()) ? 0 : isRunning(app) ? 1 : 2;
        // The oldest keep their place, so that a burst of new apps does not break the graphs of those already shown.
        List<Shown> shown = apps.stream()
                .sorted(Comparator.comparingInt(rank).thenComparingLong(AppSummary::startTime))
                .limit(maxApps)
                .map(app -> {
                    Series own = AppSeries.of(app);
                    return new Shown(own, own.bytes(), rank.applyAsInt(app));
                })
                // The largest go first, so that one team's long labels cost no other team its graphs.
                .sorted(Comparator.comparingInt(Shown::rank).thenComparingLong(Shown::bytes))
                .toList();
        int fitting = 0;
        for (long bytes = 0; fitting < shown.size() && bytes + shown.get(fitting).bytes <= maxBytes; fitting++) {
            bytes += shown.get(fitting).bytes;
        }
        return shown.subList(0, fitting);
    }

    private static boolean isRunning(AppSummary app) {
        return app.state() == RunProfile.State.RUNNING;
    }
}
