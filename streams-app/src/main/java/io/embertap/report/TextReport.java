package io.embertap.report;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.finding.Words;
import io.embertap.protocol.app.Platform;
import io.embertap.protocol.text.Scrubber;
import io.embertap.view.AppJson;
import io.embertap.view.SafeText;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;

/** One screen about an app: what it cost, where the time went, and what to change. */
public final class TextReport {
    static final String NO_ADVICE = "Embertap has no change of settings to recommend.";

    private static final int WIDTH = 110;
    private static final int TOP = 3;

    private final JsonNode app;
    private final StringBuilder text = new StringBuilder();

    TextReport(JsonNode app) {
        this.app = app;
    }

    public static String of(JsonNode app) {
        TextReport report = new TextReport(app);
        return report.overview() + report.analysis() + report.health() + report.whatIf() + report.advice();
    }

    String overview() {
        JsonNode totals = app.path("totals");
        line(SafeText.line(app.path("name"), 60) + " (" + SafeText.line(app.path("appId"), 70)
                + (app.has("attempt") ? ", attempt " + SafeText.line(app.path("attempt"), 10) : "") + ")");
        long start = app.path("startTime").asLong();
        // With no settings to go by, the platform is only a default.
        boolean platformKnown =
                app.has("environment") || !app.path("platform").asText().equals(Platform.ONPREM.id());
        line("Spark " + (app.has("sparkVersion") ? SafeText.line(app.path("sparkVersion"), 30) : "of unknown version")
                + (platformKnown ? " on " + app.path("platform").asText() : "")
                + (start > 0 ? ", started " + Instant.ofEpochSecond(start / 1000) : ""));
        gaps();
        line("");
        row(
                "Time",
                Words.duration(app.path("durationMs").asLong()) + ", of which "
                        + Words.duration(app.path("jobTimeMs").asLong()) + " in jobs");
        row(
                "Work",
                counts("jobCounts", "job") + ", " + counts("stageCounts", "stage") + ", "
                        + endedTasks(totals)
                        + failed(totals.path("numFailedTasks")));
        long coreMs = AppJson.coreTimeMs(app);
        if (coreMs > 0) {
            row(
                    "Cores",
                    "up to " + app.path("peakCores").asInt() + " on "
                            + Words.count(
                                    app.path("executors")
                                            .valueStream()
                                            .filter(executor -> executor.has("cores"))
                                            .count(),
                                    "executor")
                            + ", " + Words.percent(totals.path("taskDuration").asLong(), coreMs) + " busy");
        }
        long runMs = totals.path("executorRunTime").asLong();
        if (runMs > 0) {
            long cpuMs = totals.path("executorCpuTime").asLong() / 1_000_000;
            row(
                    "Task time",
                    Words.duration(runMs) + ": " + (cpuMs > 0 ? Words.percent(cpuMs, runMs) + " on the CPU, " : "")
                            + Words.percent(totals.path("jvmGcTime").asLong(), runMs) + " in garbage collection");
        }
        row(
                "Data",
                bytes(totals, "inputBytes") + " read, " + bytes(totals, "shuffleWriteBytes") + " shuffled, "
                        + bytes(totals, "diskBytesSpilled") + " spilled to disk, " + bytes(totals, "outputBytes")
                        + " written");
        JsonNode gpu = app.path("gpu");
        if (gpu.has("semaphoreWaitMs")) {
            row(
                    "GPU",
                    Words.duration(gpu.path("semaphoreWaitMs").asLong()) + " waiting for the GPU, "
                            + Words.count(gpu.path("retryCount").asLong(), "time") + " out of GPU memory");
        }
        app.path("streams")
                .valueStream()
                .limit(TOP)
                .forEach(stream -> row(
                        "Stream",
                        SafeText.line(stream.has("name") ? stream.path("name") : stream.path("queryId"), 40) + ": "
                                + Words.count(stream.path("inputRows").asLong(), "row") + " by batch "
                                + stream.path("lastProgress").path("batchId").asLong()));
        return take();
    }

    String analysis() {
        section(
                "Heaviest stages",
                top("stages", stage -> stage.path("executorRunTime").asLong()).map(TextReport::stage));
        section(
                "Longest queries",
                top("sqlExecutions", sql -> sql.path("durationMs").asLong()).map(TextReport::query));
        section(
                "Data sources, by the size of their files over all scans",
                app.path("dataSources")
                        .valueStream()
                        .limit(TOP)
                        .map(source -> String.format(
                                Locale.ROOT,
                                "%-7s %10s  %s %s",
                                source.path("written").asBoolean() ? "wrote" : "read",
                                source.has("bytes") ? bytes(source, "bytes") : "",
                                SafeText.line(source.path("format"), 12),
                                SafeText.line(source.path("location"), 75))));
        return take();
    }

    String health() {
        section(
                "Failed tasks",
                top("failures", failure -> failure.path("count").asLong())
                        .map(failure -> String.format(
                                Locale.ROOT,
                                "%6d  %s  %s",
                                failure.path("count").asLong(),
                                SafeText.line(failure.path("cause"), 50),
                                Scrubber.clip(innermost(failure), 160))));
        // A job that no task failed was cancelled, or refused by the scheduler.
        section(
                "Failed jobs",
                app.path("jobs")
                        .valueStream()
                        .filter(job ->
                                job.has("error") && job.path("numFailedTasks").asLong() == 0)
                        .limit(2)
                        .map(job -> String.format(
                                Locale.ROOT,
                                "%-7s %s",
                                job.path("jobId").asText(),
                                SafeText.line(job.path("error"), 160))));
        Map<String, Long> removals = app.path("executors")
                .valueStream()
                .filter(executor -> executor.has("removeReason"))
                .collect(Collectors.groupingBy(
                        executor -> SafeText.line(executor.path("removeReason"), 400)
                                .replaceAll("\\S*\\d\\S{3,}", "*"),
                        TreeMap::new,
                        Collectors.counting()));
        section(
                "Removed executors",
                removals.entrySet().stream()
                        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                        .limit(2)
                        .map(removal -> String.format(
                                Locale.ROOT, "%6d  %s", removal.getValue(), Scrubber.clip(removal.getKey(), 100))));
        section(
                "Findings",
                app.path("findings")
                        .valueStream()
                        .map(finding -> wrap(finding.path("severity").asText() + " "
                                + finding.path("type").asText() + ": "
                                + finding.path("summary").asText() + " "
                                + finding.path("remedy").asText())));
        return take();
    }

    private String whatIf() {
        JsonNode whatIf = app.path("whatIf");
        int cores = app.path("peakCores").asInt();
        section(
                String.format(
                        Locale.ROOT,
                        "What if (the same model is off by %d%% on this run)",
                        Math.round(100 * whatIf.path("error").asDouble())),
                whatIf.path("points")
                        .valueStream()
                        .filter(point -> List.of((cores + 1) / 2, cores, 2 * cores)
                                .contains(point.path("cores").asInt()))
                        .map(point -> String.format(
                                Locale.ROOT,
                                "%10s %8s %10.2f core-hours",
                                Words.count(point.path("cores").asInt(), "core"),
                                Words.duration(point.path("durationMs").asLong()),
                                point.path("coreHours").asDouble())));
        return take();
    }

    private String advice() {
        JsonNode advice = app.path("recommendations");
        section(
                "Recommended",
                advice.isEmpty()
                        ? Stream.of(NO_ADVICE)
                        : AppJson.byReason(app).entrySet().stream()
                                .map(change -> change.getValue().stream()
                                                .map(TextReport::setting)
                                                .collect(Collectors.joining("\n  "))
                                        + "\n    " + wrap(change.getKey())));
        app.at("/resources/notes").forEach(note -> line("  " + wrap(note.asText())));
        return take();
    }

    private static String setting(JsonNode advice) {
        return AppJson.assignment(advice, "=")
                + (advice.path("current").isNull() ? "" : " (now " + SafeText.line(advice.path("current"), 40) + ")");
    }

    private void gaps() {
        List<String> gaps = new ArrayList<>();
        JsonNode missing = app.path("missing");
        if (!app.has("endTime")) {
            gaps.add("the log has no end, so the app was still running or was killed");
        }
        if (missing.path("inLog").asLong() > 0) {
            gaps.add(Words.count(missing.path("inLog").asLong(), "broken or missing part"));
        }
        if (missing.path("tasks").asLong() > 0) {
            gaps.add(Words.count(missing.path("tasks").asLong(), "task end") + " missing");
        }
        if (!gaps.isEmpty()) {
            line("Incomplete: " + String.join("; ", gaps) + ".");
        }
    }

    private static String stage(JsonNode stage) {
        JsonNode times = stage.path("quantiles").path("executorRunTime");
        return String.format(
                Locale.ROOT,
                "%-7s %7s of task time in %s%s%s  %s",
                stage.path("stageId").asText() + "." + stage.path("attemptId").asText(),
                Words.duration(stage.path("executorRunTime").asLong()),
                endedTasks(stage),
                times.isMissingNode()
                        ? ""
                        : " (median " + Words.duration(times.path("p50").asLong()) + ", longest "
                                + Words.duration(times.path("max").asLong()) + ")",
                stage.path("diskBytesSpilled").asLong() > 0 ? ", spilled " + bytes(stage, "diskBytesSpilled") : "",
                SafeText.line(stage.path("name"), 30) + failedMark(stage));
    }

    private static String query(JsonNode sql) {
        JsonNode costliest = sql.path("operators").path(0);
        String name = costliest.has("includes")
                ? costliest
                        .path("includes")
                        .valueStream()
                        .map(JsonNode::asText)
                        .filter(part -> !part.matches("Project|ColumnarToRow"))
                        .limit(TOP)
                        .collect(Collectors.joining("+"))
                : "";
        return String.format(
                Locale.ROOT,
                "%-7s %7s  %s%s",
                sql.path("sqlId").asText(),
                Words.duration(sql.path("durationMs").asLong()),
                SafeText.line(sql.path("description"), 40) + failedMark(sql),
                costliest.isMissingNode()
                        ? ""
                        : "; costliest: "
                                + (name.isEmpty() ? costliest.path("name").asText() : name) + ", "
                                + Words.duration(costliest.path("timeMs").asLong()));
    }

    private Stream<JsonNode> top(String list, ToLongFunction<JsonNode> weight) {
        return app.path(list)
                .valueStream()
                .filter(item -> weight.applyAsLong(item) > 0)
                .sorted(Comparator.comparingLong(weight).reversed())
                .limit(TOP);
    }

    private String counts(String field, String noun) {
        return Words.count(app.path(field).path("started").asLong(), noun)
                + failed(app.path(field).path("failed"));
    }

    private static String endedTasks(JsonNode figures) {
        return Words.count(
                figures.path("numCompleteTasks").asLong()
                        + figures.path("numFailedTasks").asLong()
                        + figures.path("numKilledTasks").asLong(),
                "task");
    }

    private static String failedMark(JsonNode work) {
        return work.path("status").asText().equals("failed") ? " (failed)" : "";
    }

    private static String failed(JsonNode count) {
        return count.asLong() == 0 ? "" : " (" + count.asLong() + " failed)";
    }

    private static String bytes(JsonNode figures, String name) {
        return Words.bytes(figures.path(name).asLong());
    }

    private static String wrap(String paragraph) {
        return WordUtils.wrap(SafeText.line(paragraph), WIDTH - 4, "\n    ", false);
    }

    private void section(String heading, Stream<String> rows) {
        List<String> lines = rows.toList();
        if (!lines.isEmpty()) {
            line("\n" + heading);
            lines.forEach(row -> line("  " + row.stripTrailing()));
        }
    }

    private void row(String label, String value) {
        line(String.format(Locale.ROOT, "%-10s %s", label, value));
    }

    private void line(String line) {
        text.append(line).append('\n');
    }

    private String take() {
        String taken = text.toString();
        text.setLength(0);
        return taken;
    }

    /** An error's last cause and its first frame say the most. Its class has a column of its own. */
    private static String innermost(JsonNode failure) {
        String message = failure.path("message").asText();
        int cause = message.lastIndexOf("\nCaused by: ");
        String rest = cause < 0
                ? message.replaceFirst("^" + Pattern.quote(failure.path("cause").asText()) + ":?", "")
                : message.substring(cause);
        return SafeText.line(rest).strip();
    }
}
