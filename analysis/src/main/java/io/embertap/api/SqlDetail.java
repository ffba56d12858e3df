package io.embertap.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.embertap.profile.SqlProfile;
import io.embertap.profile.StageProfile;
import io.embertap.profile.Status;
import io.embertap.profile.TaskTotals;
import io.embertap.protocol.SqlCosts;
import io.embertap.protocol.SqlStart;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One SQL or DataFrame execution. Its operators, sources and plan have the shapes of the event format. */
public record SqlDetail(
        long sqlId,
        Status status,
        @Nullable String description,
        Map<String, String> settings,
        long submissionTime,
        @Nullable Long completionTime,
        @Nullable Long durationMs,
        @Nullable String error,
        List<SqlCosts.Operator> operators,
        List<SqlCosts.DataSource> dataSources,
        @Nullable List<SqlStart.Operator> plan,
        @Nullable Boolean planTruncated,
        @JsonUnwrapped TaskFigures totals,
        @Nullable GpuFigures gpu) {

    /** Plans are the bulk of a long-lived app's answer. */
    private static final int PLANS_SHOWN = 20;

    static List<SqlDetail> of(List<SqlProfile> executions, Endings endings, List<StageProfile> stages) {
        Map<Long, List<StageProfile>> byExecution =
                stages.stream().collect(Collectors.groupingBy(stage -> Objects.requireNonNullElse(stage.sqlId, -1L)));
        List<SqlDetail> shown = new ArrayList<>();
        for (SqlProfile sql : executions) {
            Endings.Ending end = endings.of(sql);
            boolean withPlan = executions.size() - shown.size() <= PLANS_SHOWN;
            TaskTotals totals = Work.sum(byExecution.getOrDefault(sql.sqlId, List.of()).stream());
            shown.add(new SqlDetail(
                    sql.sqlId,
                    end.status(),
                    sql.description,
                    sql.settings,
                    sql.submissionTime,
                    end.time(),
                    Work.between(sql.submissionTime, end.time()),
                    end.error(),
                    sql.operators,
                    sql.dataSources,
                    withPlan ? sql.plan : null,
                    withPlan ? sql.planTruncated : null,
                    TaskFigures.of(totals),
                    GpuFigures.ifAny(totals, null)));
        }
        return shown;
    }
}
