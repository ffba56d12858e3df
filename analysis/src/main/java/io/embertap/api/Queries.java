package io.embertap.api;

import static java.util.Objects.requireNonNullElse;

import io.embertap.profile.SqlProfile;
import io.embertap.profile.StageProfile;
import io.embertap.profile.TaskTotals;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A run's executions, with the time of each operator. */
final class Queries {
    /** Plans are the bulk of a long-lived app's answer. */
    private static final int PLANS_SHOWN = 20;

    final List<SqlDetail> details = new ArrayList<>();
    private final Map<String, PythonDetail> functions = new TreeMap<>();

    /** The latest have their first plan, and the longest their final one. With an id, that one alone has both. */
    Queries(List<SqlProfile> executions, Endings endings, List<StageProfile> stages, @Nullable Long only) {
        Map<Long, List<StageProfile>> byExecution =
                stages.stream().collect(Collectors.groupingBy(stage -> requireNonNullElse(stage.sqlId, -1L)));
        Map<Integer, TaskTotals> totals = new HashMap<>();
        stages.forEach(stage ->
                totals.computeIfAbsent(stage.stageId, first -> new TaskTotals()).add(stage.totals));
        Set<Long> longest = executions.stream()
                .sorted(Comparator.comparingLong(
                        sql -> sql.submissionTime - requireNonNullElse(sql.completionTime, sql.submissionTime)))
                .limit(PLANS_SHOWN)
                .map(sql -> sql.sqlId)
                .collect(Collectors.toSet());
        for (SqlProfile sql : executions) {
            List<OperatorDetail> measured = OperatorDetail.of(sql.finalPlan, totals);
            measured.forEach(operator -> addFunction(sql.sqlId, operator));
            details.add(SqlDetail.of(
                    sql,
                    endings.of(sql),
                    byExecution.getOrDefault(sql.sqlId, List.of()),
                    measured,
                    only == null ? executions.size() - details.size() <= PLANS_SHOWN : only == sql.sqlId,
                    only == null ? longest.contains(sql.sqlId) : only == sql.sqlId));
        }
    }

    /** The costliest first. */
    List<PythonDetail> functions() {
        return functions.values().stream()
                .sorted(Comparator.comparingLong(function -> -function.timeMs()))
                .toList();
    }

    private void addFunction(long sqlId, OperatorDetail operator) {
        if (operator.functions() != null
                && !operator.subject().isEmpty()
                && !operator.stageIds().isEmpty()) {
            long rows = requireNonNullElse(operator.inputRows(), requireNonNullElse(operator.rows(), 0L));
            functions.merge(
                    operator.subject(),
                    new PythonDetail(operator.subject(), List.of(sqlId), rows, operator.costMs()),
                    PythonDetail::plus);
        }
    }
}
