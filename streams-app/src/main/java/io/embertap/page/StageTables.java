package io.embertap.page;

import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_BYTES;
import static java.util.Objects.requireNonNullElse;

import io.embertap.api.AppDetail;
import io.embertap.api.StageDetail;
import io.embertap.finding.Words;
import io.embertap.profile.Sketch;
import io.embertap.profile.Status;
import io.embertap.protocol.TaskColumn;
import io.embertap.tuning.tasks.Skew;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** What an app's page shows of its stages. */
public final class StageTables {
    private static final int MAX_IN_TIMELINE = 30;
    private static final int MAX_SKEWED = 6;
    private static final Sketch.Quantiles NONE = new Sketch.Quantiles(0, 0, 0, 0, 0, 0);

    private StageTables() {}

    public static DataTable timeline(AppDetail app) {
        List<DataTable.Entry> rows = app.stages().stream()
                .filter(stage -> stage.submissionTime() != null)
                .sorted(Comparator.comparing((StageDetail stage) -> stage.status() == Status.SUCCEEDED)
                        .thenComparingLong(stage -> -requireNonNullElse(stage.durationMs(), Long.MAX_VALUE)))
                .limit(MAX_IN_TIMELINE)
                .sorted(Comparator.comparingLong(stage -> requireNonNullElse(stage.submissionTime(), 0L)))
                .map(stage -> span(app, stage))
                .toList();
        long all = app.summary().stageCounts().started;
        return new DataTable(
                List.of(
                        "Stage",
                        "From the start to " + PageFormat.duration(Math.max(1, app.durationMs())),
                        "Took",
                        "Tasks"),
                rows,
                all > rows.size()
                        ? rows.size() + " of " + PageFormat.count(all)
                                + " stages: the running and failed ones, then the longest."
                        : "");
    }

    public static DataTable skew(AppDetail app) {
        List<DataTable.Entry> rows = app.stages().stream()
                .filter(stage -> stage.totals().succeeded() > 1
                        && quantiles(stage, EXECUTOR_RUN_TIME).max() > 0)
                .sorted(Comparator.comparingLong(stage -> -stage.totals().get(EXECUTOR_RUN_TIME)))
                .limit(MAX_SKEWED)
                .map(StageTables::spread)
                .toList();
        return new DataTable(
                List.of("Stage", "Median against slowest", "Median", "Slowest", "Read: median, most"),
                rows,
                "The heaviest stages. A slow task that also read far more is skew; one that did not is a straggler.");
    }

    private static DataTable.Entry span(AppDetail app, StageDetail stage) {
        long start = app.summary().startTime();
        double whole = Math.max(1, app.durationMs());
        long from = requireNonNullElse(stage.submissionTime(), start);
        long to = requireNonNullElse(stage.completionTime(), start + app.durationMs());
        String status = PageFormat.word(stage.status());
        return new DataTable.Entry(
                name(stage) + (stage.status() == Status.SUCCEEDED ? "" : ", " + status),
                about(app, stage),
                List.of(new DataTable.Bar((from - start) / whole, (to - start) / whole, status)),
                List.of(
                        PageFormat.duration(to - from),
                        PageFormat.count(stage.totals().succeeded()) + " / "
                                + PageFormat.count(requireNonNullElse(stage.numTasks(), 0))));
    }

    private static DataTable.Entry spread(StageDetail stage) {
        Sketch.Quantiles time = quantiles(stage, EXECUTOR_RUN_TIME);
        Sketch.Quantiles read =
                quantiles(stage, stage.totals().get(SHUFFLE_READ_BYTES) > 0 ? SHUFFLE_READ_BYTES : INPUT_BYTES);
        return new DataTable.Entry(
                name(stage),
                "",
                List.of(
                        new DataTable.Bar(0, 1, Skew.isFarSlower(time.max(), time.p50()) ? "warning" : "held"),
                        new DataTable.Bar(0, (double) time.p50() / time.max(), "used")),
                List.of(
                        PageFormat.duration(time.p50()),
                        PageFormat.duration(time.max()),
                        Words.bytes(read.p50()) + ", " + Words.bytes(read.max())));
    }

    private static Sketch.Quantiles quantiles(StageDetail stage, TaskColumn column) {
        return requireNonNullElse(stage.quantilesOf(column), NONE);
    }

    /** Spark names a query's stages after its own threads, so the query says more. */
    static String about(AppDetail app, StageDetail stage) {
        return app.sqlExecutions().stream()
                .filter(query -> Objects.equals(stage.sqlId(), query.sqlId()))
                .findFirst()
                .map(query -> "query " + query.sqlId() + ": " + SafeText.line(query.title(), 200))
                .orElse(SafeText.line(stage.name(), 200));
    }

    static String name(StageDetail stage) {
        return "Stage " + stage.stageId() + (stage.attemptId() == 0 ? "" : "." + stage.attemptId());
    }
}
