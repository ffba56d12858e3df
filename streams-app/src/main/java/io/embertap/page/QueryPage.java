package io.embertap.page;

import static io.embertap.protocol.TaskColumn.DISK_BYTES_SPILLED;
import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.INPUT_RECORDS;
import static io.embertap.protocol.TaskColumn.OUTPUT_BYTES;
import static io.embertap.protocol.TaskColumn.OUTPUT_RECORDS;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_BYTES;
import static io.embertap.protocol.TaskColumn.SHUFFLE_WRITE_BYTES;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.embertap.api.OperatorDetail;
import io.embertap.api.QueryDetail;
import io.embertap.api.SqlDetail;
import io.embertap.api.StageDetail;
import io.embertap.api.TaskFigures;
import io.embertap.finding.Words;
import io.embertap.profile.Status;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One query: its plan, its costliest operators, and its jobs and stages. */
public final class QueryPage {
    private static final int MAX_OPERATORS = 8;
    private static final int MAX_STAGES = 15;
    private static final int MAX_JOBS = 30;

    public final QueryDetail detail;
    public final SqlDetail query;
    /** Null if it has no plan. */
    public final @Nullable PlanDrawing drawing;

    private final List<OperatorDetail> plan;

    public QueryPage(QueryDetail detail, boolean wholePlan) {
        this.detail = detail;
        query = detail.query();
        plan = query.finalPlan() != null
                ? query.finalPlan()
                : OperatorDetail.ofFirstPlan(requireNonNullElse(query.plan(), List.of()));
        drawing = plan.isEmpty() ? null : new PlanDrawing(plan, wholePlan);
    }

    public String title() {
        return SafeText.line(query.title(), 100);
    }

    /** The answer to where its time went, or nothing. */
    public String lead() {
        OperatorDetail costliest = query.costliest();
        return costliest == null
                ? ""
                : "The costliest operator is " + costliest.inWords() + ", with "
                        + (costliest.estimated() == null ? "" : "about ") + PageFormat.duration(costliest.costMs())
                        + " of task time, "
                        + Words.percent(costliest.costMs(), taskTimeMs()) + " of the query's." + heaviestStage();
    }

    /** Many operators of one stage can together outweigh the costliest. */
    private String heaviestStage() {
        StageDetail stage = detail.stages().stream()
                .max(Comparator.comparingLong(each -> each.totals().get(EXECUTOR_RUN_TIME)))
                .orElse(null);
        if (stage == null || requireNonNull(query.costliest()).stageIds().contains(stage.stageId())) {
            return "";
        }
        String names = plan.stream()
                .filter(operator -> operator.stageIds().contains(stage.stageId()))
                .collect(Collectors.groupingBy(OperatorDetail::name, Collectors.summingLong(OperatorDetail::costMs)))
                .entrySet()
                .stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(2)
                .map(Map.Entry::getKey)
                .collect(Collectors.joining(" and "));
        return " The heaviest stage is " + stage.stageId() + ", with "
                + Words.percent(stage.totals().get(EXECUTOR_RUN_TIME), taskTimeMs())
                + (names.isEmpty() ? "." : ", mostly in " + names + ".");
    }

    public ResultCard result() {
        return ResultCard.of(query, detail.app().resultChecks());
    }

    public List<Stat> stats() {
        TaskFigures totals = query.totals();
        return List.of(
                new Stat(
                        "Time",
                        PageFormat.duration(query.timeMs(
                                detail.app().startTime() + detail.app().timeMs())),
                        Words.count(detail.jobs().size(), "job") + ", "
                                + Words.count(detail.stages().size(), "stage")),
                new Stat(
                        "Task time",
                        PageFormat.duration(totals.get(EXECUTOR_RUN_TIME)),
                        PageFormat.count(totals.succeeded()) + " tasks"),
                new Stat(
                        "Read",
                        Words.bytes(totals.get(INPUT_BYTES)),
                        PageFormat.brief(totals.get(INPUT_RECORDS)) + " rows"),
                new Stat(
                        "Shuffled",
                        Words.bytes(totals.get(SHUFFLE_WRITE_BYTES)),
                        Words.bytes(totals.get(DISK_BYTES_SPILLED)) + " spilled"),
                new Stat(
                        "Written",
                        Words.bytes(totals.get(OUTPUT_BYTES)),
                        PageFormat.brief(totals.get(OUTPUT_RECORDS)) + " rows"));
    }

    public DataTable operators() {
        Set<Integer> drawn = drawing == null
                ? Set.of()
                : drawing.boxes.stream().map(PlanDrawing.Box::id).collect(Collectors.toSet());
        return new DataTable(
                List.of("Operator", "Share of task time", "Time", "Rows in", "Rows out", "Spilled"),
                plan.stream()
                        .filter(operator -> operator.costMs() > 0)
                        .sorted(Comparator.comparingLong(operator -> -operator.costMs()))
                        .limit(MAX_OPERATORS)
                        .map(operator -> new DataTable.Entry(
                                SafeText.line(operator.inWords(), 80),
                                stages(operator),
                                List.of(new DataTable.Bar(0, (double) operator.costMs() / taskTimeMs(), "used")),
                                List.of(
                                        time(operator), PageFormat.orDash(operator.inputRows(), PageFormat::brief),
                                        PageFormat.orDash(operator.rows(), PageFormat::brief),
                                                PageFormat.orDash(operator.spillBytes(), Words::bytes)),
                                drawn.contains(operator.id()) ? "#" + anchor(operator.id()) : null))
                        .toList(),
                "Spark times few operators. A time with ≈ is a share of its stage's: by the rows handled, or for Python the time off the CPU.");
    }

    public DataTable stages() {
        List<DataTable.Entry> rows = detail.stages().stream()
                .sorted(Comparator.comparingLong(stage -> -stage.totals().get(EXECUTOR_RUN_TIME)))
                .limit(MAX_STAGES)
                .map(stage -> new DataTable.Entry(
                        StageTables.name(stage)
                                + (stage.status() == Status.SUCCEEDED ? "" : ", " + PageFormat.word(stage.status())),
                        detail.jobs().stream()
                                .filter(job -> job.stageIds().contains(stage.stageId()))
                                .map(job -> "Job " + job.jobId())
                                .findFirst()
                                .orElse(""),
                        List.of(new DataTable.Bar(
                                0,
                                (double) stage.totals().get(EXECUTOR_RUN_TIME) / taskTimeMs(),
                                PageFormat.word(stage.status()))),
                        List.of(
                                PageFormat.duration(stage.totals().get(EXECUTOR_RUN_TIME)),
                                        PageFormat.orDash(stage.durationMs(), PageFormat::duration),
                                PageFormat.count(stage.totals().succeeded()),
                                        Words.bytes(stage.totals().get(INPUT_BYTES)
                                                + stage.totals().get(SHUFFLE_READ_BYTES)))))
                .toList();
        return new DataTable(
                List.of("Stage", "Share of task time", "Task time", "Took", "Tasks", "Read"),
                rows,
                DataTable.some(rows.size(), detail.stages().size(), "the heaviest stages"));
    }

    public String jobs() {
        int more = detail.jobs().size() - MAX_JOBS;
        return detail.jobs().stream()
                        .limit(MAX_JOBS)
                        .map(job -> String.valueOf(job.jobId()))
                        .collect(Collectors.joining(", "))
                + (more > 0 ? " and " + more + " more" : "");
    }

    public String anchor(int operatorId) {
        return "operator-" + query.sqlId() + "-" + operatorId;
    }

    static String time(OperatorDetail operator) {
        return (operator.estimated() == null ? "" : "≈ ") + PageFormat.duration(operator.costMs());
    }

    static String stages(OperatorDetail operator) {
        List<Integer> ids = operator.stageIds();
        return ids.isEmpty()
                ? ""
                : (ids.size() == 1 ? "Stage " : "Stages ")
                        + ids.stream().map(String::valueOf).collect(Collectors.joining(", "));
    }

    private long taskTimeMs() {
        return Math.max(1, query.totals().get(EXECUTOR_RUN_TIME));
    }
}
