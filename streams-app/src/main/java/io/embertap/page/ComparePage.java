package io.embertap.page;

import static io.embertap.protocol.TaskColumn.DISK_BYTES_SPILLED;
import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.OUTPUT_BYTES;
import static io.embertap.protocol.TaskColumn.SHUFFLE_WRITE_BYTES;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.embertap.api.AppSummary;
import io.embertap.api.WorkloadKey;
import io.embertap.compare.QueryDifference;
import io.embertap.compare.RunComparison;
import io.embertap.finding.Words;
import io.embertap.fleet.Fleet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Two runs side by side, or the form to choose them. */
public final class ComparePage {
    private static final int MAX_SUGGESTIONS = 100;
    private static final int MAX_SETTINGS = 100;

    public final String a;
    public final String b;
    public final @Nullable RunComparison comparison;
    /** The latest runs: of b's workload, if b is chosen. */
    public final List<AppSummary> suggestions;

    public ComparePage(Fleet fleet, String a, String b, @Nullable RunComparison comparison) {
        this.a = a;
        this.b = b;
        this.comparison = comparison;
        Predicate<AppSummary> near = comparison == null ? any -> true : WorkloadKey.of(comparison.b())::covers;
        suggestions = fleet.apps().page(near, "", MAX_SUGGESTIONS).items();
    }

    public static DataTable totals(RunComparison comparison) {
        List<DataTable.Entry> rows = new ArrayList<>();
        rows.add(total(comparison, "Time", AppSummary::timeMs, PageFormat::duration));
        rows.add(total(comparison, "Core time held", AppSummary::coreTimeMs, PageFormat::coreTime));
        rows.add(total(comparison, "Task time", run -> run.totals().get(EXECUTOR_RUN_TIME), PageFormat::duration));
        rows.add(total(comparison, "Read", run -> run.totals().get(INPUT_BYTES), Words::bytes));
        rows.add(total(comparison, "Shuffled", run -> run.totals().get(SHUFFLE_WRITE_BYTES), Words::bytes));
        rows.add(total(comparison, "Spilled", run -> run.totals().get(DISK_BYTES_SPILLED), Words::bytes));
        rows.add(total(comparison, "Written", run -> run.totals().get(OUTPUT_BYTES), Words::bytes));
        return new DataTable(List.of("", "A", "B"), rows, "");
    }

    public static DataTable queries(Frame frame, RunComparison comparison) {
        long most = comparison.queries().stream()
                .mapToLong(query -> Math.abs(query.differenceMs()))
                .max()
                .orElse(0);
        return new DataTable(
                List.of("Query", "Difference in time", "A", "B", "B less A"),
                comparison.queries().stream()
                        .map(query -> {
                            QueryDifference.Side shown = requireNonNull(query.b() == null ? query.a() : query.b());
                            return new DataTable.Entry(
                                    shown.sqlId() + ": " + SafeText.line(query.title(), 70)
                                            + (shown.executions() > 1 ? " × " + shown.executions() : ""),
                                    about(query),
                                    bar(query.differenceMs(), most),
                                    List.of(
                                            PageFormat.orDash(
                                                    query.a(), side -> PageFormat.duration(side.durationMs())),
                                            PageFormat.orDash(
                                                    query.b(), side -> PageFormat.duration(side.durationMs())),
                                            signed(query.differenceMs())),
                                    frame.query(
                                            (query.b() == null ? comparison.a() : comparison.b()).runId(),
                                            shown.sqlId()));
                        })
                        .toList(),
                "Queries are matched by their plans, descriptions and tables, not by their ids.");
    }

    public static DataTable stages(RunComparison comparison) {
        long most = comparison.stages().stream()
                .mapToLong(stage -> Math.abs(stage.differenceMs()))
                .max()
                .orElse(0);
        return new DataTable(
                List.of("Stage", "Difference in task time", "A", "B", "B less A"),
                comparison.stages().stream()
                        .map(stage -> new DataTable.Entry(
                                stage.b() == null
                                        ? "A's stage "
                                                + requireNonNull(stage.a()).stageId()
                                        : "Stage " + stage.b().stageId(),
                                stage.a() == null || stage.b() == null
                                        ? "only in " + (stage.a() == null ? "B" : "A")
                                        : "A's stage " + stage.a().stageId() + " · read "
                                                + Words.bytes(stage.b().readBytes()) + " against "
                                                + Words.bytes(stage.a().readBytes()),
                                bar(stage.differenceMs(), most),
                                List.of(
                                        PageFormat.orDash(stage.a(), side -> PageFormat.duration(side.taskTimeMs())),
                                        PageFormat.orDash(stage.b(), side -> PageFormat.duration(side.taskTimeMs())),
                                        signed(stage.differenceMs()))))
                        .toList(),
                "");
    }

    public static Map<String, String> settings(RunComparison comparison) {
        Map<String, String> settings = new LinkedHashMap<>();
        comparison.settings().stream()
                .limit(MAX_SETTINGS)
                .forEach(setting -> settings.put(
                        setting.property(),
                        requireNonNullElse(setting.a(), "unset") + " → " + requireNonNullElse(setting.b(), "unset")));
        return settings;
    }

    private static String about(QueryDifference query) {
        if (query.a() == null || query.b() == null) {
            return query.a() == null ? "only in B" : "only in A";
        }
        return Stream.of(
                        query.operator() == null ? null : query.operator().inWords(),
                        query.planChange() == null ? null : "its plan " + query.planChange())
                .filter(Objects::nonNull)
                .collect(Collectors.joining("; "));
    }

    private static DataTable.Entry total(
            RunComparison comparison, String name, ToLongFunction<AppSummary> figure, LongFunction<String> format) {
        return new DataTable.Entry(
                name,
                "",
                List.of(),
                List.of(
                        format.apply(figure.applyAsLong(comparison.a())),
                        format.apply(figure.applyAsLong(comparison.b()))));
    }

    /** From the middle: to the right if B took longer. */
    private static List<DataTable.Bar> bar(long differenceMs, long mostMs) {
        double end = 0.5 + 0.5 * differenceMs / Math.max(1, mostMs);
        return List.of(new DataTable.Bar(Math.min(0.5, end), Math.max(0.5, end), differenceMs > 0 ? "failed" : "good"));
    }

    private static String signed(long millis) {
        return (millis < 0 ? "−" : "+") + PageFormat.duration(Math.abs(millis));
    }
}
