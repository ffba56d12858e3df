package io.embertap.page;

import io.embertap.api.AppSummary;
import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.fleet.Fleet;
import io.embertap.fleet.RunOrder;
import io.embertap.fleet.Slice;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.RunOutcome;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Firing findings, the gravest first, and then a page of apps. */
public final class FleetPage {
    private static final int APPS = 50;
    private static final int MAX_FINDINGS = 50;
    private static final int MIN_UNFOLDED = 8;
    private static final int MAX_RESOLVED = 10;
    private static final int MAX_NAMES = 4;

    public final FleetFilter filter;
    public final RunOrder order;
    public final Slice<AppSummary> apps;
    public final List<Stat> stats;
    public final List<Finding> problems;
    public final List<Finding> notes;
    public final Slice<Finding> resolved;
    public final long unlisted;
    public final Choices choices;
    public final boolean empty;

    private final Fleet fleet;

    private final Map<String, Finding> gravestByRun = new HashMap<>();

    public FleetPage(Fleet fleet, FleetFilter filter, RunOrder order, String cursor) {
        this.order = order;
        this.fleet = fleet;
        this.filter = filter;
        List<AppSummary> all = fleet.apps().all(any -> true);
        apps = order.page(fleet, filter::admits, cursor, APPS);
        empty = all.isEmpty();
        choices = Choices.of(all, filter);

        List<Finding> firing = fleet.findings().all(finding -> finding.state() == Finding.State.FIRING).stream()
                .sorted(Comparator.comparing(Finding::severity))
                .toList();
        firing.forEach(finding -> finding.runIds().forEach(runId -> gravestByRun.putIfAbsent(runId, finding)));
        Set<String> listed = apps.items().stream().map(AppSummary::runId).collect(Collectors.toSet());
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
                        MAX_RESOLVED);
        stats = stats(
                shown,
                all.stream()
                        .filter(app -> app.state() == RunProfile.State.RUNNING && filter.admits(app))
                        .toList());
    }

    /** How many problems show at once: all that are critical, and so few others that the apps stay in sight. */
    public int unfolded() {
        long critical = problems.stream()
                .filter(finding -> finding.severity() == Severity.CRITICAL)
                .count();
        return (int) Math.min(problems.size(), Math.max(critical, MIN_UNFOLDED));
    }

    public String names(Finding finding) {
        return fleet.appNames(finding, MAX_NAMES);
    }

    public @Nullable Finding gravest(AppSummary app) {
        return gravestByRun.get(app.runId());
    }

    public Address address(Frame frame, RunOrder sorted) {
        return filter.at(frame.root() + "").with("sort", sorted == RunOrder.START ? "" : PageFormat.word(sorted));
    }

    public String allFindings(Frame frame, String state) {
        return new FleetFilter(filter.search(), filter.cluster(), state, "", filter.labels())
                .at(frame.root() + "findings")
                .toString();
    }

    public static String coreTime(AppSummary app) {
        return app.coreHours() == null ? "–" : PageFormat.coreTime(app.coreTimeMs());
    }

    /** The outcome where it is known, and otherwise the state. */
    public static String status(AppSummary app) {
        return status(app.state(), app.outcome());
    }

    public static String status(RunProfile.State state, @Nullable RunOutcome outcome) {
        return outcome == null || outcome == RunOutcome.UNKNOWN ? PageFormat.word(state) : outcome.id();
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
}
