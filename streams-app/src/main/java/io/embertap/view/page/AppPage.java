package io.embertap.view.page;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.finding.Finding;
import io.embertap.finding.Words;
import io.embertap.protocol.app.SparkSettings;
import io.embertap.view.AppJson;
import io.embertap.view.Json;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An app's page, made from the same JSON as the API gives, whichever replica or log that came from. */
public final class AppPage {
    public final JsonNode app;
    public final List<LinkTemplate.Link> links;

    /** How much of the run one of the checks covered. */
    public record Coverage(String name, String verdict, String note, boolean counted, List<DataTable.Bar> bars) {}

    public AppPage(JsonNode app, List<LinkTemplate> templates) {
        this.app = app;
        links = LinkTemplate.of(templates, app);
    }

    public String text(String field) {
        return app.path(field).asText();
    }

    public String name() {
        return text("name").isBlank() ? text("appId") : text("name");
    }

    public Map<String, String> labels() {
        return texts(app.path("labels"));
    }

    public List<Finding> findings() {
        return app.path("findings")
                .valueStream()
                .map(finding -> Json.read(finding, Finding.class))
                .toList();
    }

    /** Empty if every stage, job and query is still listed. */
    public String dropped() {
        return Stream.of(
                        Map.entry("stages", "stage"),
                        Map.entry("jobs", "job"),
                        Map.entry("sqlExecutions", "SQL execution"))
                .filter(kind -> app.path("dropped").path(kind.getKey()).asLong() > 0)
                .map(kind -> Words.count(app.path("dropped").path(kind.getKey()).asLong(), kind.getValue()))
                .collect(Collectors.joining(", "));
    }

    public List<Stat> stats() {
        JsonNode totals = app.path("totals");
        long heldMs = AppJson.coreTimeMs(app);
        long failed = totals.path("numFailedTasks").asLong();
        long failedJobs = app.at("/jobCounts/failed").asLong();
        return List.of(
                new Stat(
                        "Time",
                        PageFormat.duration(app.path("durationMs").asLong()),
                        PageFormat.duration(app.path("jobTimeMs").asLong()) + " in jobs"),
                new Stat(
                        "Jobs",
                        PageFormat.count(app.at("/jobCounts/started").asLong()),
                        failedJobs + " failed",
                        failedJobs > 0 ? "flagged" : ""),
                new Stat(
                        "Tasks done",
                        PageFormat.count(totals.path("numCompleteTasks").asLong()),
                        app.has("now")
                                ? PageFormat.count(app.at("/now/runningTasks").asLong()) + " running, "
                                        + PageFormat.count(
                                                app.at("/now/pendingTasks").asLong()) + " waiting"
                                : PageFormat.count(failed) + " failed"),
                new Stat(
                        "Core time held",
                        PageFormat.coreTime(heldMs),
                        Words.percent(totals.path("taskDuration").asLong() * taskCpus(app), heldMs) + " of it used"),
                new Stat(
                        "Read",
                        Words.bytes(totals.path("inputBytes").asLong()),
                        Words.bytes(totals.path("outputBytes").asLong()) + " written"),
                new Stat(
                        "Shuffled",
                        Words.bytes(totals.path("shuffleWriteBytes").asLong()),
                        Words.bytes(totals.path("diskBytesSpilled").asLong()) + " spilled"));
    }

    public Map<String, List<JsonNode>> advice() {
        return AppJson.byReason(app);
    }

    /** Arguments for {@code spark-submit}, safe to paste into a shell. */
    public String confLines() {
        return app.path("recommendations")
                .valueStream()
                .map(advice -> "--conf " + Words.quoted(AppJson.assignment(advice, "=")))
                .collect(Collectors.joining(" \\\n"));
    }

    public List<Coverage> coverage() {
        return List.of(
                coverage("Shuffle reads", app.path("shuffleChecks")),
                coverage("Query results", app.path("resultChecks")));
    }

    public DataTable whatIf() {
        return new DataTable(
                List.of("Cores", "Time", "Core time"),
                app.at("/whatIf/points")
                        .valueStream()
                        .map(point -> new DataTable.Entry(
                                point.path("cores").asText()
                                        + (point.path("cores").equals(app.path("peakCores")) ? ", as run" : ""),
                                "",
                                List.of(),
                                List.of(
                                        PageFormat.duration(
                                                point.path("durationMs").asLong()),
                                        PageFormat.coreTime((long) (3_600_000
                                                * point.path("coreHours").asDouble())))))
                        .toList(),
                "");
    }

    static SparkSettings settings(JsonNode app) {
        return new SparkSettings(texts(app.at("/environment/settings")));
    }

    static long taskCpus(JsonNode app) {
        return Math.max(1, settings(app).number("spark.task.cpus", 1));
    }

    private static Map<String, String> texts(JsonNode object) {
        Map<String, String> texts = new TreeMap<>();
        object.properties()
                .forEach(field -> texts.put(field.getKey(), field.getValue().asText()));
        return texts;
    }

    private static Coverage coverage(String name, JsonNode check) {
        long verified = check.path("verified").asLong();
        long mismatched = check.path("mismatched").asLong();
        long unchecked = check.path("unchecked")
                .valueStream()
                .mapToLong(JsonNode::asLong)
                .sum();
        double all = (double) verified + mismatched + unchecked;
        if (all == 0) {
            return new Coverage(
                    name,
                    check.path("state").asText().equals("on") ? "Nothing to check yet" : "Not checked",
                    check.path("note").asText(),
                    false,
                    List.of());
        }
        String reasons = check.path("unchecked")
                .propertyStream()
                .map(reason -> reason.getKey().replace('_', ' ') + " "
                        + PageFormat.count(reason.getValue().asLong()))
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
