package io.embertap.api;

import static java.util.Objects.requireNonNullElse;

import io.embertap.driver.plan.PlanNode;
import io.embertap.profile.OperatorTimes;
import io.embertap.profile.PlanTree;
import io.embertap.profile.QueryTitle;
import io.embertap.profile.TaskTotals;
import io.embertap.protocol.SqlCosts;
import io.embertap.protocol.SqlStart;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One operator of a query's plan. Its id is its place in the plan.
 *
 * @param timeMs task time
 * @param estimated set if that is worked out from its stage's time, since Spark does not time the operator
 * @param onCostliestPath set along the way from the result to an input whose operators took longest together
 */
public record OperatorDetail(
        int id,
        @Nullable Integer parentId,
        String name,
        @Nullable String location,
        @Nullable List<String> functions,
        List<Integer> stageIds,
        @Nullable Long timeMs,
        @Nullable Boolean estimated,
        @Nullable Long inputRows,
        @Nullable Long rows,
        @Nullable Long bytes,
        @Nullable Long spillBytes,
        @Nullable Boolean onCostliestPath) {

    static List<OperatorDetail> of(List<SqlCosts.Node> nodes, Map<Integer, TaskTotals> stages) {
        PlanTree plan = new PlanTree(nodes);
        OperatorTimes times = new OperatorTimes(plan, stages::get);
        Set<Integer> path = costliestPath(
                plan,
                IntStream.range(0, nodes.size())
                        .mapToLong(id -> requireNonNullElse(times.timeMs(id), 0L))
                        .toArray());
        List<OperatorDetail> operators = new ArrayList<>();
        for (SqlCosts.Node node : nodes) {
            int id = operators.size();
            operators.add(new OperatorDetail(
                    id,
                    id == 0 ? null : plan.parent(id),
                    node.name,
                    node.location,
                    node.functions,
                    times.stageIds(id),
                    times.timeMs(id),
                    times.isEstimated(id) ? true : null,
                    plan.rowsIn(id) == 0 ? null : plan.rowsIn(id),
                    node.rows,
                    node.bytes,
                    node.spillBytes,
                    path.contains(id) ? true : null));
        }
        return operators;
    }

    /** The plan as first made, which has no figures. */
    public static List<OperatorDetail> ofFirstPlan(List<SqlStart.Operator> plan) {
        return of(
                plan.stream()
                        .filter(operator -> !PlanNode.isWrapper(operator.name))
                        .map(operator -> {
                            SqlCosts.Node node = new SqlCosts.Node();
                            node.name = operator.name;
                            node.depth = operator.depth;
                            return node;
                        })
                        .toList(),
                Map.of());
    }

    /** 0 if it is not known. */
    public long costMs() {
        return requireNonNullElse(timeMs, 0L);
    }

    /** The functions that it calls, or what it reads or writes. It may be empty. */
    public String subject() {
        return functions == null ? requireNonNullElse(location, "") : String.join(", ", functions);
    }

    public String inWords() {
        if (subject().isEmpty()) {
            return name;
        }
        return functions == null ? name + " " + QueryTitle.shortPath(subject()) : "Python function " + subject();
    }

    private static Set<Integer> costliestPath(PlanTree plan, long[] times) {
        long[] heaviestBelow = new long[times.length];
        int[] heaviestChild = new int[times.length];
        for (int id = times.length - 1; id > 0; id--) {
            if (times[id] + heaviestBelow[id] >= heaviestBelow[plan.parent(id)]) {
                heaviestBelow[plan.parent(id)] = times[id] + heaviestBelow[id];
                heaviestChild[plan.parent(id)] = id;
            }
        }
        Set<Integer> path = new HashSet<>();
        if (Arrays.stream(times).anyMatch(time -> time > 0)) {
            path.add(0);
            IntStream.iterate(heaviestChild[0], id -> id > 0, id -> heaviestChild[id])
                    .forEach(path::add);
        }
        return path;
    }
}
