package io.embertap.web;

import static java.util.Objects.requireNonNullElse;

import io.embertap.api.AppSummary;
import io.embertap.api.Checks;
import io.embertap.api.TaskFigures;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.TaskColumn;
import io.prometheus.metrics.model.snapshots.Labels;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The series of one run. */
final class AppSeries {
    private static final List<Total> TOTALS = List.of(
            new Total(TaskColumn.EXECUTOR_RUN_TIME, "task_run_seconds", 1e3, "Time that tasks ran"),
            new Total(TaskColumn.EXECUTOR_CPU_TIME, "task_cpu_seconds", 1e9, "CPU time that tasks used"),
            new Total(TaskColumn.JVM_GC_TIME, "task_gc_seconds", 1e3, "Time that tasks spent in garbage collection"),
            new Total(TaskColumn.INPUT_BYTES, "input_bytes", 1, "Bytes read from sources"),
            new Total(TaskColumn.OUTPUT_BYTES, "output_bytes", 1, "Bytes written to sinks"),
            new Total(TaskColumn.SHUFFLE_READ_BYTES, "shuffle_read_bytes", 1, "Shuffle bytes read"),
            new Total(TaskColumn.SHUFFLE_WRITE_BYTES, "shuffle_write_bytes", 1, "Shuffle bytes written"),
            new Total(TaskColumn.MEMORY_BYTES_SPILLED, "memory_spilled_bytes", 1, "Size in memory of what was spilled"),
            new Total(TaskColumn.DISK_BYTES_SPILLED, "disk_spilled_bytes", 1, "Size on disk of what was spilled"));

    private record Total(TaskColumn column, String name, double perUnit, String help) {}

    private AppSeries() {}

    static Series of(AppSummary app) {
        Series series = new Series();
        Labels labels = OwnerLabels.of(app.labels())
                .merge(Labels.of(
                        "cluster",
                        app.cluster(),
                        "workload",
                        app.workload(),
                        "app_id",
                        app.appId(),
                        "run_id",
                        app.runId()));
        series.gauge(
                "app_info",
                "The run's name, platform and Spark version",
                labels.merge(Labels.of(
                        "name",
                        app.name(),
                        "platform",
                        app.platform(),
                        "spark_version",
                        requireNonNullElse(app.sparkVersion(), ""))),
                1);
        series.gauge("app_start_timestamp_seconds", "When the run started", labels, app.startTime() / 1e3);
        series.gauge(
                "app_running",
                "1 until the run ends or is lost",
                labels,
                app.state() == RunProfile.State.RUNNING ? 1 : 0);
        series.gauge(
                "app_complete", "1 if none of the run's events is known to be missing", labels, app.complete() ? 1 : 0);
        series.gauge(
                "app_recommendations", "Settings that the run is advised to change", labels, app.recommendationCount());
        series.counter("app_dropped_events", "Events that the listener or Spark's bus dropped", labels, (double)
                (app.missing().inListener + app.missing().inSparkBus));
        if (app.outcome() != null) {
            series.gauge(
                    "app_outcome",
                    "1 for how the run ended",
                    labels.add("outcome", app.outcome().id()),
                    1);
        }
        addNow(series, labels, app.now());
        addTotals(series, labels, app);
        GpuSeries.add(series, labels, app);
        addChecks(
                series,
                "app_shuffle_checks",
                "Shuffle reads by the outcome of their check",
                labels,
                app.shuffleChecks());
        addChecks(
                series,
                "app_result_checks",
                "Queries by the outcome of comparing their result",
                labels,
                app.resultChecks());
        return series;
    }

    private static void addNow(Series series, Labels labels, AppSummary.@Nullable Now now) {
        if (now != null) {
            series.gauge("app_executors", "Executors held", labels, now.executors());
            series.gauge("app_cores", "Executor cores held", labels, now.cores());
            series.gauge("app_running_tasks", "Tasks running", labels, now.runningTasks());
            series.gauge("app_pending_tasks", "Tasks waiting for a slot", labels, now.pendingTasks());
            series.gauge(
                    "app_starved_seconds",
                    "How long the run has needed an executor and had none",
                    labels,
                    now.starvedMs() / 1e3);
        }
    }

    private static void addTotals(Series series, Labels labels, AppSummary app) {
        TaskFigures totals = app.totals();
        Map.of("succeeded", totals.succeeded(), "failed", totals.failed(), "killed", totals.killed())
                .forEach((outcome, count) -> series.counter(
                        "app_tasks", "Task attempts that ended", labels.add("outcome", outcome), (double) count));
        for (Total total : TOTALS) {
            series.counter("app_" + total.name, total.help, labels, totals.get(total.column) / total.perUnit);
        }
    }

    private static void addChecks(Series series, String name, String help, Labels labels, Checks checks) {
        long unchecked = checks.uncheckedTotal();
        if (checks.verified() + checks.mismatched() + unchecked > 0) {
            Map.of("verified", checks.verified(), "mismatched", checks.mismatched(), "unchecked", unchecked)
                    .forEach((outcome, count) ->
                            series.counter(name, help, labels.add("outcome", outcome), (double) count));
        }
    }
}
