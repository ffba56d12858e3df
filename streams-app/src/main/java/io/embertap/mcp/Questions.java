package io.embertap.mcp;

import io.embertap.api.AppDetail;
import io.embertap.api.AppSummary;
import io.embertap.api.CostLine;
import io.embertap.api.Costs;
import io.embertap.api.Hours;
import io.embertap.api.Lists;
import io.embertap.compare.RunComparison;
import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.finding.Words;
import io.embertap.fleet.CostQuery;
import io.embertap.fleet.FleetWorkloads;
import io.embertap.launch.ServiceClient;
import io.embertap.page.Address;
import io.embertap.page.PageFormat;
import io.embertap.page.SafeText;
import io.embertap.profile.HeldByDay;
import io.embertap.report.ComparisonText;
import io.embertap.report.FailureLines;
import io.embertap.report.TextReport;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Short answers from a service's API. An empty argument is one that was not given. */
final class Questions {
    private static final int MAX_FINDINGS = 6;
    private static final int MAX_LINES = 10;
    private static final int MAX_SAVINGS = 5;
    private static final int MAX_TEXT = 280;

    private final ServiceClient service;

    Questions(ServiceClient service) {
        this.service = service;
    }

    String firing(String cluster, String label) throws IOException, InterruptedException {
        List<String> counts = new ArrayList<>();
        List<Finding> gravest = new ArrayList<>();
        for (Severity severity : Severity.values()) {
            Lists.Findings page = get(
                    api("findings")
                            .with("state", "firing")
                            .with("severity", PageFormat.word(severity))
                            .with("cluster", cluster)
                            .with("label", label)
                            .with("limit", String.valueOf(MAX_FINDINGS)),
                    Lists.Findings.class,
                    "the service lists no findings");
            counts.add(page.total() + " " + PageFormat.word(severity));
            gravest.addAll(page.findings());
        }
        return gravest.isEmpty()
                ? "Nothing is firing."
                : "Firing: " + String.join(", ", counts) + ".\n"
                        + gravest.stream()
                                .limit(MAX_FINDINGS)
                                .map(finding -> "\n" + PageFormat.word(finding.severity()) + " " + finding.type()
                                        + " in " + SafeText.line(finding.cluster(), 50)
                                        + ", since " + PageFormat.time(finding.firedAt()) + ": "
                                        + SafeText.line(finding.summary(), MAX_TEXT)
                                        + "\n  Remedy: " + SafeText.line(finding.remedy(), MAX_TEXT)
                                        + finding.runIds().stream()
                                                .limit(1)
                                                .map(runId -> "\n  Run: " + runId)
                                                .collect(Collectors.joining())
                                        + "\n  " + service.url() + "/findings/" + finding.id())
                                .collect(Collectors.joining("\n"));
    }

    String failure(String run) throws IOException, InterruptedException {
        AppDetail app = run.isEmpty()
                ? latest(api("apps").with("outcome", "failed"), "no run that is kept has failed")
                : find(run);
        return heading(app)
                + String.join("\n", FailureLines.of(app))
                + app.otherErrors().stream()
                        .limit(2)
                        .map(error -> "\nAnother error: " + SafeText.line(error.summary(), MAX_TEXT))
                        .collect(Collectors.joining());
    }

    String slowness(String run) throws IOException, InterruptedException {
        AppDetail app = find(run);
        return service.pageOf(app.summary().runId()) + "\n" + TextReport.ofTime(app);
    }

    String change(String run, String baseline) throws IOException, InterruptedException {
        Address route = api("compare")
                .with("b", find(run).summary().runId())
                .with("a", baseline.isEmpty() ? "" : find(baseline).summary().runId());
        return ComparisonText.of(
                get(route, RunComparison.class, "no other good run of its workload is kept. Give a baseline"));
    }

    String costs(String by, String days, String cluster, String label) throws IOException, InterruptedException {
        int count = days.isEmpty() ? FleetWorkloads.RECENT_DAYS : (int) Double.parseDouble(days);
        long from = Math.max(
                        0,
                        CostQuery.recent(by, count, System.currentTimeMillis()).firstDay())
                * HeldByDay.DAY_MS;
        Costs costs = get(
                api("costs")
                        .with("by", by)
                        .with("from", String.valueOf(from))
                        .with("cluster", cluster)
                        .with("label", label)
                        .with("limit", String.valueOf(MAX_LINES)),
                Costs.class,
                "the service keeps no costs");
        List<String> lines = new ArrayList<>(
                List.of("In the last " + Words.count(count, "day") + ": " + cost(costs.total(), costs)));
        costs.costs()
                .forEach(line ->
                        lines.add("  " + (line.key().isEmpty() ? "(without the label)" : SafeText.line(line.key(), 80))
                                + ": " + cost(line, costs)));
        if (costs.omitted() > 0) {
            lines.add("  and " + costs.omitted() + " more");
        }
        costs.savings().stream()
                .limit(MAX_SAVINGS)
                .forEach(saving -> lines.add("Fixing " + SafeText.line(saving.workload(), 80) + " would save up to "
                        + hours(saving.hours(), costs) + " (" + PageFormat.word(saving.waste()) + "). "
                        + saving.remedy()));
        return String.join("\n", lines);
    }

    private static String cost(CostLine line, Costs costs) {
        return hours(line.held(), costs) + " in " + Words.count(line.runs(), "run") + ", of which "
                + PageFormat.amount(line.wasted().coreHours()) + " core-hours were wasted.";
    }

    private static String hours(Hours hours, Costs costs) {
        return PageFormat.amount(hours.coreHours()) + " core-hours"
                + (hours.gpuHours() == 0 ? "" : ", " + PageFormat.amount(hours.gpuHours()) + " GPU-hours")
                + (hours.price() == null ? "" : ", " + PageFormat.amount(hours.price()) + " " + costs.currency());
    }

    private String heading(AppDetail app) {
        return SafeText.line(app.summary().title(), 100) + ", started "
                + PageFormat.time(app.summary().startTime()) + "\n"
                + service.pageOf(app.summary().runId()) + "\n";
    }

    private AppDetail find(String run) throws IOException, InterruptedException {
        if (run.isEmpty()) {
            throw new IOException("run is empty");
        }
        // A name with a slash is no id, and could not be part of a path.
        Optional<AppDetail> byId = run.matches("[^/\\\\%]*\\w[^/\\\\%]*") ? service.app(run) : Optional.empty();
        return byId.isPresent()
                ? byId.get()
                : latest(
                        api("apps").with("workload", run), "no run or workload is known as " + SafeText.line(run, 100));
    }

    private AppDetail latest(Address list, String none) throws IOException, InterruptedException {
        List<AppSummary> runs =
                get(list.with("limit", "1"), Lists.Apps.class, none).apps();
        return (runs.isEmpty()
                        ? Optional.<AppDetail>empty()
                        : service.app(runs.get(0).runId()))
                .orElseThrow(() -> new IOException(none));
    }

    private <T> T get(Address route, Class<T> type, String none) throws IOException, InterruptedException {
        return service.get(route.toString(), type).orElseThrow(() -> new IOException(none));
    }

    private static Address api(String route) {
        return new Address("/api/v1/" + route);
    }
}
