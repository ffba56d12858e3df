package io.embertap.driver.plan;

import io.embertap.protocol.SqlCosts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Lists the operators that an execution ran, each with its own figures. */
final class FinalPlan {
    private static final int MAX_OPERATORS = 500;

    private final List<PlanNode> plan;
    private final Map<Long, Long> values;
    private final Map<Long, Set<Integer>> stages;
    private final Set<Long> counted = new HashSet<>();
    private final SqlCosts costs;
    private int next;

    private FinalPlan(List<PlanNode> plan, Map<Long, Long> values, Map<Long, Set<Integer>> stages, SqlCosts costs) {
        this.plan = plan;
        this.values = values;
        this.stages = stages;
        this.costs = costs;
    }

    /** Values and stages are by accumulator id. */
    static void describe(List<PlanNode> plan, Map<Long, Long> values, Map<Long, Set<Integer>> stages, SqlCosts costs) {
        if (!plan.isEmpty()) {
            costs.planTruncated = plan.size() >= PlanNode.MAX_NODES;
            new FinalPlan(plan, values, stages, costs).add(0, Collections.emptyList());
        }
    }

    /** Takes the next node with all that is below it. An operator with no metric runs where its generated code does. */
    private void add(int depth, List<Integer> stagesOfBlock) {
        PlanNode node = plan.get(next++);
        boolean wrapper = PlanNode.isWrapper(node.name);
        List<Integer> own = stagesOf(node);
        boolean repeat = !wrapper && !append(node, depth, own.isEmpty() ? stagesOfBlock : own);
        List<Integer> block =
                node.name.startsWith("WholeStageCodegen") ? own : wrapper ? Collections.emptyList() : stagesOfBlock;
        while (next < plan.size() && plan.get(next).depth > node.depth) {
            if (repeat) {
                next++;
            } else {
                add(wrapper ? depth : depth + 1, block);
            }
        }
    }

    /** Returns false if what is below it is left out, since it is listed elsewhere or there is no room. */
    private boolean append(PlanNode node, int depth, List<Integer> stageIds) {
        if (costs.plan.size() == MAX_OPERATORS) {
            costs.planTruncated = true;
            return false;
        }
        SqlCosts.Node operator = new NodeCosts(node, values).node();
        operator.depth = depth;
        costs.plan.add(operator);
        if (node.name.startsWith("Reused")) {
            boolean hasChild = next < plan.size() && plan.get(next).depth > node.depth;
            operator.rows = hasChild ? new NodeCosts(plan.get(next), values).rows() : null;
            return false;
        } else if (!node.metrics.values().stream().allMatch(metric -> counted.add(metric.id))) {
            operator.timeMs = null;
            return false;
        }
        operator.stageIds = stageIds;
        return true;
    }

    private List<Integer> stagesOf(PlanNode node) {
        Set<Integer> found = new TreeSet<>();
        node.metrics.forEach((name, metric) -> {
            if (!name.equals(NodeCosts.FETCH_WAIT)) {
                found.addAll(stages.getOrDefault(metric.id, Collections.emptySet()));
            }
        });
        return new ArrayList<>(found);
    }
}
