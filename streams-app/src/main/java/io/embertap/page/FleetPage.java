package io.embertap.page;

import io.embertap.api.AppSummary;
import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.fleet.Fleet;
import io.embertap.fleet.Listing;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.RunOutcome;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Firing findings, the gravest first, and then a page of apps. */
public final class FleetPage {
    private static final int APPS = 50;
    private static final int MAX_FINDINGS = 50;
    private static final int MAX_RESOLVED = 10;
    private static final int MAX_CHOICES = 200;
    private static final int MAX_NAMES = 4;

    public final FleetFilter filter;
    public final List<AppSummary> apps;
    public final List<Stat> stats;
    public final List<Finding> problems;
    public final List<Finding> notes;
    public final List<Finding> resolved;
    public final long unlisted;
    public final List<String> clusters;
    public final List<String> labels;
    public final boolean empty;

    private final Fleet fleet;
    private final @Nullable String nextCursor;
    private final Map<String, Finding> gravestByRun = new HashMap<>();

    public FleetPage(Fleet fleet, FleetFilter filter, String cursor) {
        this.fleet = fleet;
        this.filter = filter;
        List<AppSummary> all = fleet.apps().all(any -> true);
        Listing.Page<AppSummary> page = fleet.apps().page(filter::admits, cursor, APPS);
        apps = page.items();
        nextCursor = page.next();
        empty = all.isEmpty();
        clusters = choices(Stream.concat(all.stream().map(AppSummary::cluster), Stream.of(filter.cluster())));
        labels = choices(
                all.stream().flatMap(app -> app.labels().entrySet().stream()).map(FleetFilter::text));

        List<Finding> firing = fleet.findings().all(finding -> finding.state() == Finding.State.FIRING).stream()
                .sorted(Comparator.comparing(Finding::severity))
                .toList();
        firing.forEach(finding -> finding.runIds().forEach(runId -> gravestByRun.putIfAbsent(runId, finding)));
        Set<String> listed = apps.stream().map(AppSummary::runId).collect(Collectors.toSet());
        fleet
                .findings()
                .all(finding ->
                        finding.leftAsItWas() && finding.runIds().stream().anyMatch(listed::contains))
                .stream()
                .forEach(finding -> finding.runIds()
                        .forEach(runId -> gravestByRun.merge(
                                runId, finding, BinaryOperator.minBy(Comparator.comparing(Finding::severity)))));
        List<Finding> shown =
                firing.stream().filter(finding -> filter.admits(finding, fleet)).toList();
        problems = shown.stream()
                .filter(finding -> finding.severity() != Severity.INFO)
                .limit(MAX_FINDINGS)
                .toList();
        notes = shown.stream()
                .filter(finding -> finding.severity() == Severity.INFO)
                .limit(MAX_FINDINGS)
                .toList();
        unlisted = (long) shown.size() - problems.size() - notes.size();
        resolved = fleet.findings()
                .page(
                        finding -> finding.state() == Finding.State.RESOLVED
                                && finding.severity() != Severity.INFO
                                && filter.admits(finding, fleet),
                        "",
                        MAX_RESOLVED)
                .items();
        stats = stats(
                shown,
                all.stream()
                        .filter(app -> app.state() == RunProfile.State.RUNNING && filter.admits(app))
                        .toList());
    }

    public String names(Finding finding) {
        return fleet.appNames(finding, MAX_NAMES);
    }

    public @Nullable Finding gravest(AppSummary app) {
        return gravestByRun.get(app.runId());
    }

    public @Nullable String older(Frame frame) {
        return nextCursor == null
                ? null
                : frame.fleet(filter) + (filter.narrows() ? "&" : "?") + "cursor=" + PageFormat.inUrl(nextCursor);
    }

    /** The outcome where it is known, and otherwise the state. */
    public static String status(AppSummary app) {
        return app.outcome() == null || app.outcome() == RunOutcome.UNKNOWN
                ? PageFormat.word(app.state())
                : app.outcome().id();
    }

    public static String duration(AppSummary app) {
        if (app.durationMs() != null) {
            return PageFormat.duration(app.durationMs());
        }
        return app.endTime() == null ? "–" : PageFormat.duration(app.endTime() - app.startTime());
    }

    public static String activity(AppSummary app) {
        AppSummary.Now now = app.now();
        return now == null
                ? PageFormat.count(app.totals().succeeded()) + " done"
                : PageFormat.count(now.runningTasks()) + " running, " + PageFormat.count(now.pendingTasks())
                        + " waiting";
    }

    private static List<Stat> stats(List<Finding> firing, List<AppSummary> running) {
        long critical = firing.stream()
                .filter(finding -> finding.severity() == Severity.CRITICAL)
                .count();
        long warnings = firing.stream()
                .filter(finding -> finding.severity() == Severity.WARNING)
                .count();
        long cores = running.stream()
                .mapToLong(app -> app.now() == null ? 0 : app.now().cores())
                .sum();
        return List.of(
                new Stat("Critical", PageFormat.count(critical), "", critical > 0 ? "critical" : ""),
                new Stat("Warnings", PageFormat.count(warnings), "", warnings > 0 ? "warning" : ""),
                new Stat("Running apps", PageFormat.count(running.size()), ""),
                new Stat("Cores held", PageFormat.count(cores), ""));
    }

    private static List<String> choices(Stream<String> values) {
        return values.filter(value -> !value.isEmpty())
                .distinct()
                .sorted()
                .limit(MAX_CHOICES)
                .toList();
    }
}
