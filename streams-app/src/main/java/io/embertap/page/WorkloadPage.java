package io.embertap.page;

import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.OUTPUT_RECORDS;

import io.embertap.api.AppSummary;
import io.embertap.api.TuningDetail;
import io.embertap.api.WorkloadDetail;
import io.embertap.api.WorkloadSummary;
import io.embertap.driver.app.Workloads;
import io.embertap.finding.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.DoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** One workload: how its runs ended, and their time, cost and data over time. */
public final class WorkloadPage {
    private static final int MAX_LISTED = 30;

    public final WorkloadDetail detail;
    public final WorkloadSummary workload;

    public WorkloadPage(WorkloadDetail detail) {
        this.detail = detail;
        workload = detail.summary();
    }

    public List<AppSummary> listed() {
        return detail.runs().stream().limit(MAX_LISTED).toList();
    }

    /** The fleet's page, with its runs alone. */
    public String allRuns(Frame frame) {
        return frame.fleet(new FleetFilter(workload.name(), workload.cluster(), "", "", List.of()));
    }

    public boolean compares() {
        return workload.usualDurationMs() != null
                && detail.runs().size() > 1
                && !Workloads.isAnonymous(workload.name());
    }

    public List<Stat> stats() {
        AppSummary last = detail.runs().stream().findFirst().orElse(null);
        TuningDetail tuning = detail.tuning();
        return Stream.of(
                        new Stat(
                                "Last run",
                                PageFormat.orDash(last, run -> PageFormat.sentence(FleetPage.status(run))),
                                last == null ? "none is still kept" : PageFormat.time(last.startTime())),
                        new Stat(
                                "Usual time",
                                PageFormat.orDash(workload.usualDurationMs(), PageFormat::duration),
                                "of its latest good runs"),
                        new Stat(
                                "Runs in 30 days",
                                PageFormat.count(workload.runCount()),
                                workload.failedRunCount() + " failed",
                                workload.failedRunCount() > 0 ? "flagged" : ""),
                        new Stat(
                                "Core-hours in 30 days",
                                PageFormat.amount(workload.coreHours()),
                                workload.price() == null
                                        ? ""
                                        : PageFormat.amount(workload.price()) + " " + detail.currency()),
                        tuning == null || tuning.savedCoreHours() == 0
                                ? null
                                : TuningText.saved(tuning.savedCoreHours()))
                .filter(Objects::nonNull)
                .toList();
    }

    public List<ColumnChart> byRun(Frame frame) {
        DoubleFunction<String> bytes = value -> Words.bytes((long) value);
        return List.of(
                runs(frame, "Time", AppSummary::timeMs, value -> PageFormat.duration((long) value)),
                runs(frame, "Core time held", AppSummary::coreTimeMs, value -> PageFormat.coreTime((long) value)),
                runs(frame, "Input", run -> run.totals().get(INPUT_BYTES), bytes),
                runs(
                        frame,
                        "Rows written",
                        run -> run.totals().get(OUTPUT_RECORDS),
                        value -> PageFormat.brief((long) value)));
    }

    public List<ColumnChart> byDay() {
        DoubleFunction<String> bytes = value -> Words.bytes((long) value);
        return List.of(
                DayCharts.of(
                        "Mean time of a run",
                        detail.trend(),
                        day -> (double) day.durationMs() / Math.max(1, day.runs()),
                        value -> PageFormat.duration((long) value)),
                DayCharts.costs(detail.trend(), detail.currency()),
                DayCharts.of("Input", detail.trend(), day -> (double) day.inputBytes(), bytes),
                DayCharts.of("Output", detail.trend(), day -> (double) day.outputBytes(), bytes));
    }

    private ColumnChart runs(
            Frame frame, String title, ToLongFunction<AppSummary> figure, DoubleFunction<String> format) {
        List<AppSummary> runs = detail.runs();
        List<ColumnChart.Value> values = new ArrayList<>();
        for (AppSummary run : runs) {
            double value = (double) figure.applyAsLong(run);
            values.add(new ColumnChart.Value(
                    runs.size() - 1 - values.size(),
                    value,
                    FleetPage.status(run),
                    PageFormat.time(run.startTime()) + ", " + FleetPage.status(run) + ": " + format.apply(value),
                    frame.app(run.runId())));
        }
        return ColumnChart.of(title, values, format, minute(runs.get(runs.size() - 1)), minute(runs.get(0)));
    }

    private static String minute(AppSummary run) {
        return PageFormat.time(run.startTime()).replaceFirst(":\\d+ UTC", "");
    }
}
