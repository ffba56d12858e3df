package io.embertap.report;

import static io.embertap.protocol.TaskColumn.DISK_BYTES_SPILLED;
import static io.embertap.protocol.TaskColumn.EXECUTOR_CPU_TIME;
import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static io.embertap.protocol.TaskColumn.GPU_RETRY_COUNT;
import static io.embertap.protocol.TaskColumn.GPU_SEMAPHORE_WAIT;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.JVM_GC_TIME;
import static io.embertap.protocol.TaskColumn.OUTPUT_BYTES;
import static io.embertap.protocol.TaskColumn.SHUFFLE_WRITE_BYTES;
import static java.util.Objects.requireNonNullElse;

import io.embertap.api.AppDetail;
import io.embertap.api.AppSummary;
import io.embertap.api.DataSourceDetail;
import io.embertap.api.GpuFigures;
import io.embertap.api.PythonDetail;
import io.embertap.api.SqlDetail;
import io.embertap.api.StageDetail;
import io.embertap.api.StreamDetail;
import io.embertap.api.TaskFigures;
import io.embertap.driver.app.Platform;
import io.embertap.finding.Recommendation;
import io.embertap.finding.Words;
import io.embertap.page.AdviceText;
import io.embertap.page.OutcomeText;
import io.embertap.page.PageFormat;
import io.embertap.page.SafeText;
import io.embertap.profile.RunProfile;
import io.embertap.profile.Sketch;
import io.embertap.profile.Status;
import io.embertap.protocol.Strings;
import io.embertap.tuning.whatif.WhatIf;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;

/** One screen about an app: what it cost, where the time went, and what to change. */
public final class TextReport {
    static final String NO_ADVICE = "Embertap has no change of settings to recommend.";

    private static final int WIDTH = 110;
    private static final int TOP = 3;

    private final AppDetail app;
    private final AppSummary summary;
    private final StringBuilder text = new StringBuilder();

    TextReport(AppDetail app) {
        this.app = app;
        summary = app.summary();
    }

    public static String of(AppDetail app) {
        TextReport report = new TextReport(app);
        return report.overview() + report.analysis() + report.health() + report.whatIf() + report.advice();
    }

    /** Only where its time went, and what to change. */
    public static String ofTime(AppDetail app) {
        TextReport report = new TextReport(app);
        return report.overview() + report.analysis() + report.findings() + report.advice();
    }

    String overview() {
        TaskFigures totals = summary.totals();
        line(SafeText.line(summary.name(), 60) + " (" + SafeText.line(summary.appId(), 70)
                + (summary.attempt() == null ? "" : ", attempt " + SafeText.line(summary.attempt(), 10)) + ")");
        // With no settings to go by, the platform is only a default.
        boolean platformKnown = app.environment() != null || !summary.platform().equals(Platform.ONPREM.id());
        line("Spark " + SafeText.line(requireNonNullElse(summary.sparkVersion(), "of unknown version"), 30)
                + (platformKnown ? " on " + summary.platform() : "")
                + (summary.startTime() > 0 ? ", started " + Instant.ofEpochSecond(summary.startTime() / 1000) : ""));
        gaps();
        List<String> ending = FailureLines.of(app);
        line(ending.get(0));
        ending.stream().skip(1).forEach(part -> line("  " + wrap(part)));
        line("");
        row("Time", Words.duration(app.durationMs()) + ", of which " + Words.duration(app.jobTimeMs()) + " in jobs");
        row(
                "Work",
                counts(summary.jobCounts(), "job") + ", " + counts(summary.stageCounts(), "stage") + ", "
                        + endedTasks(totals) + failed(totals.failed()));
        long coreMs = app.timeline().coreTimeMs();
        if (coreMs > 0) {
            long executors = app.executors().stream()
                    .filter(executor -> executor.cores() != null)
                    .count();
            row(
                    "Cores",
                    "up to " + summary.peakCores() + " on " + Words.count(executors, "executor") + ", "
                            + Words.percent(app.usedCoreMs(), coreMs) + " busy");
        }
        long runMs = totals.get(EXECUTOR_RUN_TIME);
        if (runMs > 0) {
            long cpuMs = totals.get(EXECUTOR_CPU_TIME) / 1_000_000;
            row(
                    "Task time",
                    Words.duration(runMs) + ": " + (cpuMs > 0 ? Words.percent(cpuMs, runMs) + " on the CPU, " : "")
                            + Words.percent(totals.get(JVM_GC_TIME), runMs) + " in garbage collection");
        }
        row(
                "Data",
                Words.bytes(totals.get(INPUT_BYTES)) + " read, " + Words.bytes(totals.get(SHUFFLE_WRITE_BYTES))
                        + " shuffled, " + Words.bytes(totals.get(DISK_BYTES_SPILLED)) + " spilled to disk, "
                        + Words.bytes(totals.get(OUTPUT_BYTES)) + " written");
        GpuFigures gpu = requireNonNullElse(summary.gpu(), new GpuFigures(Map.of()));
        Long waitMs = gpu.get(GPU_SEMAPHORE_WAIT);
        if (waitMs != null) {
            row(
                    "GPU",
                    Words.duration(waitMs) + " waiting for the GPU, "
                            + Words.count(requireNonNullElse(gpu.get(GPU_RETRY_COUNT), 0L), "time")
                            + " out of GPU memory");
        }
        app.streams().stream().limit(TOP).forEach(stream -> row("Stream", stream(stream)));
        return take();
    }

    String analysis() {
        section(
                "Heaviest stages",
                top(app.stages(), stage -> stage.totals().get(EXECUTOR_RUN_TIME))
                        .map(TextReport::stage));
        section(
                "Longest queries",
                top(app.sqlExecutions(), sql -> requireNonNullElse(sql.durationMs(), 0L))
                        .map(TextReport::query));
        section(
                "Python functions",
                top(app.pythonFunctions(), PythonDetail::timeMs)
                        .map(function -> format(
                                "%15s  %s, over %s in %s",
                                Words.duration(function.timeMs()),
                                SafeText.line(function.name(), 50),
                                Words.count(function.rows(), "row"),
                                function.sqlIds().size() == 1
                                        ? "1 query"
                                        : function.sqlIds().size() + " queries")));
        section(
                "Data sources, by the size of their files over all scans",
                app.dataSources().stream().limit(TOP).map(TextReport::source));
        return take();
    }

    String health() {
        section(
                OutcomeText.otherErrors(app),
                app.otherErrors().stream().limit(TOP).map(error -> wrap(FailureLines.brief(error))));
        section(
                "Waste: failures that a retry cured",
                app.retriedErrors().stream().limit(TOP).map(error -> wrap(FailureLines.brief(error))));
        Map<String, Long> removals = app.executors().stream()
                .filter(executor -> executor.removeReason() != null)
                .collect(Collectors.groupingBy(
                        executor -> SafeText.line(executor.removeReason(), 400).replaceAll("\\S*\\d\\S{3,}", "*"),
                        TreeMap::new,
                        Collectors.counting()));
        section(
                "Removed executors",
                removals.entrySet().stream()
                        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                        .limit(2)
                        .map(removal -> format("%6d  %s", removal.getValue(), Strings.clip(removal.getKey(), 100))));
        return take() + findings();
    }

    private String findings() {
        section(
                "Findings",
                app.findings().stream()
                        .map(finding -> wrap(PageFormat.word(finding.severity()) + " " + finding.type() + ": "
                                + finding.summary() + " " + finding.remedy())));
        return take();
    }

    private String whatIf() {
        WhatIf whatIf = app.whatIf();
        int cores = summary.peakCores();
        if (whatIf != null) {
            section(
                    "What if (the same model is off by " + Math.round(100 * whatIf.error()) + "% on this run)",
                    whatIf.points().stream()
                            .filter(point ->
                                    List.of((cores + 1) / 2, cores, 2 * cores).contains(point.cores()))
                            .map(point -> format(
                                    "%10s %8s %10.2f core-hours",
                                    Words.count(point.cores(), "core"),
                                    Words.duration(point.durationMs()),
                                    point.coreHours())));
        }
        return take();
    }

    private String advice() {
        section(
                "Recommended",
                app.recommendations().isEmpty()
                        ? Stream.of(NO_ADVICE)
                        : AdviceText.byReason(app.recommendations()).entrySet().stream()
                                .map(change -> change.getValue().stream()
                                                .map(TextReport::setting)
                                                .collect(Collectors.joining("\n  "))
                                        + "\n    " + wrap(change.getKey())));
        app.notes().forEach(note -> line("  " + wrap(note)));
        return take();
    }

    private static String setting(Recommendation advice) {
        return AdviceText.assignment(advice, "=")
                + (advice.current() == null ? "" : " (now " + SafeText.line(advice.current(), 40) + ")");
    }

    private void gaps() {
        List<String> gaps = new ArrayList<>();
        if (summary.endTime() == null) {
            gaps.add("the log has no end, so the app was still running or was killed");
        }
        if (summary.missing().inLog > 0) {
            gaps.add(Words.count(summary.missing().inLog, "broken or missing part"));
        }
        if (summary.missing().tasks > 0) {
            gaps.add(Words.count(summary.missing().tasks, "task end") + " missing");
        }
        if (!gaps.isEmpty()) {
            line("Incomplete: " + String.join("; ", gaps) + ".");
        }
    }

    private static String stream(StreamDetail stream) {
        return SafeText.line(requireNonNullElse(stream.name(), stream.queryId()), 40) + ": "
                + Words.count(stream.inputRows(), "row") + " by batch "
                + (stream.lastProgress() == null ? 0 : stream.lastProgress().batchId);
    }

    private static String source(DataSourceDetail source) {
        return format(
                "%-7s %10s  %s %s",
                source.written() ? "wrote" : "read",
                source.bytes() == null ? "" : Words.bytes(source.bytes()),
                SafeText.line(source.format(), 12),
                SafeText.line(source.location(), 75));
    }

    private static String stage(StageDetail stage) {
        Sketch.Quantiles times = stage.quantilesOf(EXECUTOR_RUN_TIME);
        long spilled = stage.totals().get(DISK_BYTES_SPILLED);
        return format(
                "%-7s %7s of task time in %s%s%s  %s",
                stage.stageId() + "." + stage.attemptId(),
                Words.duration(stage.totals().get(EXECUTOR_RUN_TIME)),
                endedTasks(stage.totals()),
                times == null
                        ? ""
                        : " (median " + Words.duration(times.p50()) + ", longest " + Words.duration(times.max()) + ")",
                spilled > 0 ? ", spilled " + Words.bytes(spilled) : "",
                SafeText.line(stage.name(), 30) + failedMark(stage.status()));
    }

    private static String query(SqlDetail sql) {
        return format(
                "%-7d %7s  %s%s",
                sql.sqlId(),
                Words.duration(requireNonNullElse(sql.durationMs(), 0L)),
                SafeText.line(sql.title(), 40) + failedMark(sql.status()),
                sql.costliest() == null
                        ? ""
                        : "; costliest: " + SafeText.line(sql.costliest().inWords(), 50) + ", "
                                + Words.duration(sql.costliest().costMs()));
    }

    private static <T> Stream<T> top(List<T> items, ToLongFunction<T> weight) {
        return items.stream()
                .filter(item -> weight.applyAsLong(item) > 0)
                .sorted(Comparator.comparingLong(weight).reversed())
                .limit(TOP);
    }

    private static String counts(RunProfile.Counts counts, String noun) {
        return Words.count(counts.started, noun) + failed(counts.failed);
    }

    private static String endedTasks(TaskFigures totals) {
        return Words.count(totals.succeeded() + totals.failed() + totals.killed(), "task");
    }

    private static String failedMark(Status status) {
        return status == Status.FAILED ? " (failed)" : "";
    }

    private static String failed(long count) {
        return count == 0 ? "" : " (" + count + " failed)";
    }

    @SuppressWarnings("AnnotateFormatMethod") // Its annotation is not on the class path.
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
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
}
