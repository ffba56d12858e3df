package io.embertap.page;

import static io.embertap.driver.config.Durations.HOUR_MS;
import static io.embertap.protocol.TaskColumn.DISK_BYTES_SPILLED;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.OUTPUT_BYTES;
import static io.embertap.protocol.TaskColumn.SHUFFLE_WRITE_BYTES;
import static java.util.Objects.requireNonNullElse;

import io.embertap.api.AppDetail;
import io.embertap.api.AppSummary;
import io.embertap.api.Checks;
import io.embertap.api.QueryDetail;
import io.embertap.api.SqlDetail;
import io.embertap.api.TaskFigures;
import io.embertap.driver.app.CheckStates;
import io.embertap.driver.app.ProcessSizes;
import io.embertap.driver.config.SparkSettings;
import io.embertap.finding.Recommendation;
import io.embertap.finding.Words;
import io.embertap.profile.RunProfile;
import io.embertap.profile.Status;
import io.embertap.tuning.whatif.WhatIf;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An app's page, whichever replica or log the app came from. */
public final class AppPage {
    private static final int MAX_STREAMS = 10;
    /** Keeps a saved page well under a megabyte, whatever its plans. */
    private static final int MAX_SAVED_BOXES = 700;

    public final AppDetail app;
    public final List<LinkTemplate.Link> links;
    public final boolean hasUsualRun;
    /** See {@link SavedFlames}. */
    public final Map<String, String> savedStacks;

    /** How much of the run one of the checks covered. */
    public record Coverage(String name, String verdict, String note, boolean counted, List<DataTable.Bar> bars) {}

    public AppPage(AppDetail app, List<LinkTemplate> templates) {
        this(app, templates, false, Map.of());
    }

    public AppPage(AppDetail app, List<LinkTemplate> templates, boolean hasUsualRun, Map<String, String> savedStacks) {
        this.app = app;
        this.hasUsualRun = hasUsualRun;
        this.savedStacks = savedStacks;
        links = LinkTemplate.of(templates, app.summary());
    }

    public String name() {
        return app.summary().title();
    }

    /** The queries that a saved page holds in place of links to their pages. */
    public List<QueryPage> savedQueries() {
        List<QueryPage> pages = new ArrayList<>();
        int boxes = 0;
        for (SqlDetail query :
                app.queriesByTime().stream().limit(WorkTables.MAX_QUERIES).toList()) {
            QueryPage page = new QueryPage(QueryDetail.of(app, query), false);
            boxes += page.drawing == null ? 0 : page.drawing.boxes.size();
            if (boxes > MAX_SAVED_BOXES) {
                break;
            }
            pages.add(page);
        }
        return pages;
    }

    /** The running ones first. */
    public List<StreamFigures> streams() {
        return app.streams().stream()
                .sorted(Comparator.comparing(stream -> stream.status() != Status.RUNNING))
                .limit(MAX_STREAMS)
                .map(StreamFigures::new)
                .toList();
    }

    /** Empty if every stage, job and query is still listed. */
    public String dropped() {
        AppDetail.Dropped dropped = app.dropped();
        return Stream.of(
                        Map.entry(dropped.stages(), "stage"),
                        Map.entry(dropped.jobs(), "job"),
                        Map.entry(dropped.sqlExecutions(), "SQL execution"))
                .filter(kind -> kind.getKey() > 0)
                .map(kind -> Words.count(kind.getKey(), kind.getValue()))
                .collect(Collectors.joining(", "));
    }

    public List<Stat> stats() {
        TaskFigures totals = app.summary().totals();
        RunProfile.Counts jobs = app.summary().jobCounts();
        AppSummary.Now now = app.summary().now();
        long heldMs = app.timeline().coreTimeMs();
        return List.of(
                new Stat(
                        "Time",
                        PageFormat.duration(app.durationMs()),
                        PageFormat.duration(app.jobTimeMs()) + " in jobs"),
                new Stat(
                        "Jobs",
                        PageFormat.count(jobs.started),
                        jobs.failed + " failed",
                        jobs.failed > 0 ? "flagged" : ""),
                new Stat(
                        "Tasks done",
                        PageFormat.count(totals.succeeded()),
                        now == null
                                ? PageFormat.count(totals.failed()) + " failed"
                                : FleetPage.activity(app.summary())),
                new Stat(
                        "Core time held",
                        PageFormat.coreTime(heldMs),
                        Words.percent(app.usedCoreMs(), heldMs) + " of it used"),
                new Stat(
                        "Read",
                        Words.bytes(totals.get(INPUT_BYTES)),
                        Words.bytes(totals.get(OUTPUT_BYTES)) + " written"),
                new Stat(
                        "Shuffled",
                        Words.bytes(totals.get(SHUFFLE_WRITE_BYTES)),
                        Words.bytes(totals.get(DISK_BYTES_SPILLED)) + " spilled"));
    }

    public Map<String, List<Recommendation>> advice() {
        return AdviceText.byReason(app.recommendations());
    }

    /** Arguments for {@code spark-submit}, safe to paste into a shell. */
    public static String confLines(List<Recommendation> all) {
        return all.stream()
                .map(advice -> "--conf " + Words.quoted(AdviceText.assignment(advice, "=")))
                .collect(Collectors.joining(" \\\n"));
    }

    public List<Coverage> coverage() {
        return List.of(
                coverage("Shuffle reads", app.summary().shuffleChecks()),
                coverage("Query results", app.summary().resultChecks()));
    }

    public DataTable table(WhatIf whatIf) {
        return new DataTable(
                List.of("Cores", "Time", "Core time"),
                whatIf.points().stream()
                        .map(point -> new DataTable.Entry(
                                point.cores() + (point.cores() == app.summary().peakCores() ? ", as run" : ""),
                                "",
                                List.of(),
                                List.of(PageFormat.duration(point.durationMs()), PageFormat.coreTime((long)
                                        (HOUR_MS * point.coreHours())))))
                        .toList(),
                "");
    }

    static double taskCpus(AppDetail app) {
        return ProcessSizes.taskCpus(new SparkSettings(app.settings()));
    }

    private static Coverage coverage(String name, Checks check) {
        long verified = check.verified();
        long mismatched = check.mismatched();
        long unchecked = check.uncheckedTotal();
        double all = (double) verified + mismatched + unchecked;
        if (all == 0) {
            String verdict = check.state().equals(CheckStates.ON) ? "Nothing to check yet" : "Not checked";
            return new Coverage(name, verdict, requireNonNullElse(check.note(), ""), false, List.of());
        }
        String reasons = check.unchecked().entrySet().stream()
                .map(reason -> reason.getKey().replace('_', ' ') + " " + PageFormat.count(reason.getValue()))
                .collect(Collectors.joining(", "));
        return new Coverage(
                name,
                PageFormat.count(verified) + " verified, " + PageFormat.count(mismatched) + " wrong, "
                        + PageFormat.count(unchecked) + " unchecked",
                reasons.isEmpty() ? "" : "Unchecked: " + reasons + ".",
                true,
                Stream.of(
                                new DataTable.Bar(0, verified / all, "good"),
                                new DataTable.Bar(verified / all, (verified + mismatched) / all, "failed"))
                        .filter(bar -> bar.to() > bar.from())
                        .toList());
    }
}
