package io.embertap.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.embertap.driver.plan.PlanNode;
import io.embertap.profile.ErrorText;
import io.embertap.profile.QueryTitle;
import io.embertap.profile.ResultVerdict;
import io.embertap.profile.SqlProfile;
import io.embertap.profile.StageProfile;
import io.embertap.profile.Status;
import io.embertap.profile.TaskTotals;
import io.embertap.protocol.SqlCosts;
import io.embertap.protocol.SqlStart;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One SQL or DataFrame execution. Its operators, sources and first plan have the shapes of the event format.
 *
 * @param location the line of the job's code that started it
 * @param shape the same for executions whose first plans have the same operators, in any run
 */
public record SqlDetail(
        long sqlId,
        Status status,
        @Nullable String description,
        ErrorText.@Nullable Location location,
        Map<String, String> settings,
        long submissionTime,
        @Nullable Long completionTime,
        @Nullable Long durationMs,
        @Nullable String error,
        List<SqlCosts.Operator> operators,
        List<SqlCosts.DataSource> dataSources,
        @Nullable List<SqlStart.Operator> plan,
        @Nullable Boolean planTruncated,
        @Nullable String shape,
        @Nullable OperatorDetail costliest,
        @Nullable List<OperatorDetail> finalPlan,
        @Nullable Boolean finalPlanTruncated,
        @Nullable ResultVerdict resultCheck,
        @JsonUnwrapped TaskFigures totals,
        @Nullable GpuFigures gpu) {
    static SqlDetail of(
            SqlProfile sql,
            Endings.Ending end,
            List<StageProfile> stages,
            List<OperatorDetail> measured,
            boolean withPlan,
            boolean withFinalPlan) {
        TaskTotals totals = Work.sum(stages.stream());
        boolean showsFinal = withFinalPlan && !measured.isEmpty();
        return new SqlDetail(
                sql.sqlId,
                end.status(),
                sql.description,
                Stream.concat(
                                Stream.of(sql.callSite, sql.description),
                                stages.stream().map(stage -> stage.name))
                        .map(ErrorText.Location::ofCallSite)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null),
                sql.settings,
                sql.submissionTime,
                end.time(),
                Work.between(sql.submissionTime, end.time()),
                end.error(),
                sql.operators,
                sql.dataSources,
                withPlan ? sql.plan : null,
                withPlan ? sql.planTruncated : null,
                Integer.toHexString(sql.plan.stream()
                        .map(operator -> operator.name)
                        .filter(name -> !PlanNode.isWrapper(name))
                        .toList()
                        .hashCode()),
                measured.stream()
                        .filter(operator -> operator.costMs() > 0)
                        .max(Comparator.comparingLong(OperatorDetail::costMs))
                        .orElse(null),
                showsFinal ? measured : null,
                showsFinal ? sql.finalPlanTruncated : null,
                sql.resultCheck,
                TaskFigures.of(totals),
                GpuFigures.ifAny(totals, null));
    }

    public String title() {
        return QueryTitle.of(description, dataSources);
    }

    /** For one that still runs, up to the given time. */
    public long timeMs(long now) {
        return requireNonNullElse(durationMs, Math.max(0, now - submissionTime));
    }
}
