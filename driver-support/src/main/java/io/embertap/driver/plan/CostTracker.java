package io.embertap.driver.plan;

import io.embertap.driver.text.Scrubber;
import io.embertap.protocol.SqlCosts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Follows the plans of running SQL executions, and the totals of their metrics. Each finished stage gives those totals, so
 * no task's accumulators need be read.
 */
public final class CostTracker {
    /** Past this, the oldest executions are forgotten. It holds a few hundred ordinary plans. */
    static final long MAX_BYTES = 16 << 20;

    private static final int ENTRY_BYTES = 400;
    private static final int MAX_OPERATORS = 10;
    private static final int MAX_DATA_SOURCES = 30;
    private static final int MAX_STAGES_PER_METRIC = 16;

    private final Map<Long, Execution> running = new LinkedHashMap<>();
    private long bytes;

    /** Takes an execution's first plan, or the one that adaptive execution has replaced it with. */
    public void planned(long sqlId, List<PlanNode> plan) {
        Execution execution = running.computeIfAbsent(sqlId, absent -> new Execution());
        execution.plan = plan;
        execution.wanted = plan.stream()
                .flatMap(node -> node.metrics.values().stream())
                .map(metric -> metric.id)
                .collect(Collectors.toSet());
        bytes -= execution.bytes;
        execution.bytes = ENTRY_BYTES * (1L + plan.size() + execution.wanted.size() + execution.values.size())
                + plan.stream().mapToLong(PlanNode::textBytes).sum();
        bytes += execution.bytes;
        while (bytes > MAX_BYTES && running.size() > 1) {
            forget(running.keySet().iterator().next());
        }
    }

    /** Takes the totals so far, by accumulator id. */
    public void measured(long sqlId, LongFunction<@Nullable Long> totals) {
        Execution execution = running.get(sqlId);
        if (execution == null) {
            return;
        }
        for (long id : execution.wanted) {
            Long total = totals.apply(id);
            if (total != null && total >= 0) {
                execution.values.merge(id, total, Math::max);
            }
        }
    }

    /** Takes the totals that a finished stage carries, which also show the operators that ran in it. */
    public void stageEnded(long sqlId, int stageId, LongFunction<@Nullable Long> totals) {
        Execution execution = running.get(sqlId);
        if (execution == null) {
            return;
        }
        measured(sqlId, id -> {
            Long total = totals.apply(id);
            if (total != null) {
                Set<Integer> stages = execution.stages.computeIfAbsent(id, first -> new TreeSet<>());
                if (stages.size() < MAX_STAGES_PER_METRIC) {
                    stages.add(stageId);
                }
            }
            return total;
        });
    }

    public List<Long> running() {
        return new ArrayList<>(running.keySet());
    }

    /** Returns null if there is nothing to tell. */
    public @Nullable SqlCosts end(long sqlId) {
        Execution execution = forget(sqlId);
        if (execution == null) {
            return null;
        }
        SqlCosts costs = new SqlCosts();
        costs.sqlId = sqlId;
        Set<Long> counted = new HashSet<>();
        for (int index = 0; index < execution.plan.size(); index++) {
            PlanNode node = execution.plan.get(index);
            // A reused exchange lists its operators again, with the same accumulators.
            if (!node.metrics.values().stream().allMatch(metric -> counted.add(metric.id))) {
                continue;
            }
            NodeCosts measured = new NodeCosts(node, execution.values);
            SqlCosts.Operator operator = measured.operator();
            if (operator.timeMs > 0) {
                operator.includes = node.name.startsWith("WholeStageCodegen") ? fusedAt(execution.plan, index) : null;
                costs.operators.add(operator);
            }
            SqlCosts.DataSource source = measured.dataSource();
            if (source != null && costs.dataSources.size() < MAX_DATA_SOURCES) {
                costs.dataSources.add(source);
            }
        }
        costs.operators.sort(Comparator.comparingLong(operator -> -operator.timeMs));
        costs.operators = new ArrayList<>(costs.operators.subList(0, Math.min(MAX_OPERATORS, costs.operators.size())));
        new DataFlow(execution.plan, execution.values).describe(costs);
        FinalPlan.describe(execution.plan, execution.values, execution.stages, costs);
        return execution.values.isEmpty() && costs.dataSources.isEmpty() && costs.cpuFallbacks.isEmpty() ? null : costs;
    }

    private @Nullable Execution forget(long sqlId) {
        Execution execution = running.remove(sqlId);
        bytes -= execution == null ? 0 : execution.bytes;
        return execution;
    }

    /** A block of generated code reaches down to its input adapters. */
    private static List<String> fusedAt(List<PlanNode> plan, int block) {
        Set<String> names = new LinkedHashSet<>();
        int outsideBelow = Integer.MAX_VALUE;
        for (int index = block + 1; index < plan.size() && plan.get(index).depth > plan.get(block).depth; index++) {
            PlanNode node = plan.get(index);
            if (node.depth > outsideBelow) {
                continue;
            }
            outsideBelow = node.name.equals("InputAdapter") ? node.depth : Integer.MAX_VALUE;
            if (outsideBelow == Integer.MAX_VALUE && names.size() < MAX_OPERATORS) {
                names.add(Scrubber.operator(node.name));
            }
        }
        return new ArrayList<>(names);
    }

    private static final class Execution {
        final Map<Long, Long> values = new HashMap<>();
        final Map<Long, Set<Integer>> stages = new HashMap<>();
        List<PlanNode> plan = new ArrayList<>();
        Set<Long> wanted = new HashSet<>();
        long bytes;
    }
}
