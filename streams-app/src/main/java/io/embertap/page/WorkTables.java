package io.embertap.page;

import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.embertap.api.AppDetail;
import io.embertap.api.ExecutorDetail;
import io.embertap.api.SqlDetail;
import io.embertap.finding.Words;
import io.embertap.profile.QueryTitle;
import io.embertap.profile.Status;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What an app's page shows of its queries, functions, data and lost executors. */
public final class WorkTables {
    /** As many as have their final plan in the app's record, so that a saved page can hold them all. */
    static final int MAX_QUERIES = 20;

    private static final int MAX_ROWS = 10;

    private WorkTables() {}

    public static DataTable queries(Frame frame, AppDetail app) {
        List<SqlDetail> all = app.queriesByTime();
        double longest = all.isEmpty() ? 1 : Math.max(1, app.timeOf(all.get(0)));
        return new DataTable(
                List.of("Query", "Time against the longest", "Took", "Task time", "Read"),
                all.stream()
                        .limit(MAX_QUERIES)
                        .map(query -> new DataTable.Entry(
                                query.sqlId() + ": " + SafeText.line(query.title(), 70),
                                about(query),
                                List.of(new DataTable.Bar(
                                        0, app.timeOf(query) / longest, PageFormat.word(query.status()))),
                                List.of(
                                        PageFormat.duration(app.timeOf(query)),
                                        PageFormat.duration(query.totals().get(EXECUTOR_RUN_TIME)),
                                        Words.bytes(query.totals().get(INPUT_BYTES))),
                                frame.query(app.summary().runId(), query.sqlId())))
                        .toList(),
                DataTable.some(Math.min(MAX_QUERIES, all.size()), all.size(), "the longest queries"));
    }

    public static DataTable functions(Frame frame, AppDetail app) {
        double all = Math.max(1, app.summary().totals().get(EXECUTOR_RUN_TIME));
        List<Long> longest = app.queriesByTime().stream()
                .limit(frame.served() ? Long.MAX_VALUE : MAX_QUERIES)
                .map(SqlDetail::sqlId)
                .toList();
        return new DataTable(
                List.of("Function", "Share of task time", "Time", "Rows", "Queries"),
                app.pythonFunctions().stream()
                        .limit(MAX_ROWS)
                        .map(function -> new DataTable.Entry(
                                function.name(),
                                "",
                                List.of(new DataTable.Bar(0, function.timeMs() / all, "used")),
                                List.of(
                                        "≈ " + PageFormat.duration(function.timeMs()),
                                        PageFormat.brief(function.rows()),
                                        PageFormat.count(function.sqlIds().size())),
                                longest.stream()
                                        .filter(function.sqlIds()::contains)
                                        .findFirst()
                                        .map(id -> frame.query(app.summary().runId(), id))
                                        .orElse(null)))
                        .toList(),
                DataTable.some(
                        Math.min(MAX_ROWS, app.pythonFunctions().size()),
                        app.pythonFunctions().size(),
                        "the costliest functions"));
    }

    public static DataTable data(AppDetail app) {
        return new DataTable(
                List.of("Table or path", "Times", "Rows", "Files", "Size"),
                app.dataSources().stream()
                        .limit(MAX_ROWS)
                        .map(source -> new DataTable.Entry(
                                (source.written() ? "Wrote " : "Read ")
                                        + QueryTitle.shortPath(
                                                requireNonNullElse(source.location(), "an unnamed place")),
                                (requireNonNullElse(source.format(), "") + " "
                                                + requireNonNullElse(source.location(), ""))
                                        .strip(),
                                List.of(),
                                List.of(
                                        PageFormat.count(source.uses()),
                                                PageFormat.orDash(source.rows(), PageFormat::brief),
                                        PageFormat.orDash(source.files(), PageFormat::count),
                                                PageFormat.orDash(source.bytes(), Words::bytes))))
                        .toList(),
                DataTable.some(
                        Math.min(MAX_ROWS, app.dataSources().size()),
                        app.dataSources().size(),
                        "the largest"));
    }

    /** Those that had tasks fail come first, since the others were mostly released. */
    public static DataTable removedExecutors(AppDetail app) {
        List<ExecutorDetail> removed = app.executors().stream()
                .filter(executor -> executor.removeTime() != null)
                .sorted(Comparator.comparing(
                                (ExecutorDetail executor) -> executor.totals().failed() == 0)
                        .thenComparing(executor -> requireNonNull(executor.removeTime())))
                .toList();
        return new DataTable(
                List.of("Executor", "Gone after", "Tasks done", "Tasks failed"),
                removed.stream()
                        .limit(MAX_ROWS)
                        .map(executor -> new DataTable.Entry(
                                executor.executorId() + (executor.host() == null ? "" : " on " + executor.host()),
                                SafeText.line(executor.removeReason(), 300),
                                List.of(),
                                List.of(
                                        PageFormat.duration(requireNonNull(executor.removeTime())
                                                - app.summary().startTime()),
                                        PageFormat.count(executor.totals().succeeded()),
                                        PageFormat.count(executor.totals().failed()))))
                        .toList(),
                DataTable.some(
                        Math.min(MAX_ROWS, removed.size()),
                        removed.size(),
                        "those with failed tasks, then the earliest"));
    }

    private static String about(SqlDetail query) {
        return Stream.of(
                        query.status() == Status.RUNNING || query.status() == Status.FAILED
                                ? PageFormat.word(query.status())
                                : null,
                        query.location() == null
                                        || query.title()
                                                .endsWith(query.location().inWords())
                                ? null
                                : query.location().inWords(),
                        query.costliest() == null
                                ? null
                                : "most in " + SafeText.line(query.costliest().inWords(), 100))
                .filter(Objects::nonNull)
                .collect(Collectors.joining(" · "));
    }
}
