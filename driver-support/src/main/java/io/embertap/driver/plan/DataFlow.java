package io.embertap.driver.plan;

import io.embertap.driver.text.Scrubber;
import io.embertap.protocol.SqlCosts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads off a finished plan how much data its joins and exchanges moved, and what of it left the GPU. */
final class DataFlow {
    private static final int MAX_JOINS = 10;
    private static final int MAX_FALLBACKS = 10;

    /** Bounds the work on Spark's listener thread, since each join is measured over all that is below it. */
    private static final int MAX_JOINS_MEASURED = 100;

    private static final Pattern JOIN = Pattern.compile("\\w*(?:Join|CartesianProduct)(?:\\(skew=true\\))?");
    private static final Pattern LEFT_IS_BROADCASTABLE = Pattern.compile(", (?:Inner|Cross|RightOuter)\\b");
    private static final Pattern RIGHT_IS_BROADCASTABLE =
            Pattern.compile(", (?:Inner|Cross|LeftOuter|LeftSemi|LeftAnti|ExistenceJoin)\\b");

    /** What has no GPU form because it only wraps other operators, or runs in the driver. */
    private static final Pattern NO_FALLBACK = Pattern.compile(
            "(?:Execute )?Gpu.*|AdaptiveSparkPlan|WholeStageCodegen.*"
                    + "|InputAdapter|\\w*QueryStage|\\w*Subquery\\w*|ReusedExchange|ColumnarToRow|RowToColumnar|Execute.*"
                    + "|LocalTableScan|CommandResult|CollectLimit|WriteFiles|AQEShuffleRead|CustomShuffleReader|Unknown");

    private final List<PlanNode> plan;
    private final Map<Long, Long> values;

    DataFlow(List<PlanNode> plan, Map<Long, Long> values) {
        this.plan = plan;
        this.values = values;
    }

    void describe(SqlCosts costs) {
        for (int index = 0; index < plan.size(); index++) {
            PlanNode node = plan.get(index);
            Long size = costsAt(index).dataSize();
            if (size != null && node.name.contains("BroadcastExchange")) {
                costs.broadcastBytes = larger(costs.broadcastBytes, size);
            } else if (size != null && node.name.contains("Exchange")) {
                costs.exchangeBytes = larger(costs.exchangeBytes, size);
            } else if (node.name.equals("Filter")) {
                costs.filterLength = Math.max(costs.filterLength == null ? 0 : costs.filterLength, node.text.length());
            } else if (costs.joins.size() < MAX_JOINS_MEASURED
                    && JOIN.matcher(node.name).matches()) {
                addJoin(index, costs.joins);
            }
        }
        costs.joins.sort(Comparator.comparingLong(join -> join.rows == null ? 0 : -join.rows));
        costs.joins = new ArrayList<>(costs.joins.subList(0, Math.min(MAX_JOINS, costs.joins.size())));
        costs.cpuFallbacks = fallbacks();
    }

    private void addJoin(int index, List<SqlCosts.Join> joins) {
        List<Integer> sides = childrenOf(index);
        SqlCosts.Join join = new SqlCosts.Join();
        join.name = Scrubber.operator(plan.get(index).name);
        join.rows = costsAt(index).rows();
        if (sides.size() >= 2) {
            join.left = side(sides.get(0));
            join.right = side(sides.get(1));
            join.left.broadcastable =
                    LEFT_IS_BROADCASTABLE.matcher(plan.get(index).text).find();
            join.right.broadcastable =
                    RIGHT_IS_BROADCASTABLE.matcher(plan.get(index).text).find();
            if (join.left.rows != null || join.right.rows != null) {
                joins.add(join);
            }
        }
    }

    /** The first operator that counts its rows tells the side's size, since those above it only pass them on. */
    private SqlCosts.Side side(int top) {
        SqlCosts.Side side = new SqlCosts.Side();
        int end = endOf(top);
        for (int index = top; index < end; index++) {
            side.rows = costsAt(index).rows();
            side.bytes = costsAt(index).dataSize();
            if (side.rows != null || side.bytes != null || childrenOf(index).size() != 1) {
                break;
            }
        }
        for (int index = top; index < end; index++) {
            Long files = costsAt(index).fileBytes();
            if (files != null) {
                side.fileBytes = side.fileBytes == null ? files : side.fileBytes + files;
            }
        }
        return side;
    }

    /** A plan that adaptive execution never updated shows its CPU form, whatever ran. */
    private List<String> fallbacks() {
        Set<String> names = new LinkedHashSet<>();
        if (plan.stream().noneMatch(node -> node.name.startsWith("Gpu"))) {
            return new ArrayList<>();
        }
        for (int index = 0; index < plan.size() && names.size() < MAX_FALLBACKS; index++) {
            int end = plan.get(index).name.equals("AdaptiveSparkPlan") ? endOf(index) : index;
            String name = Scrubber.operator(plan.get(index).name);
            if (end > index && plan.subList(index, end).stream().noneMatch(node -> node.name.startsWith("Gpu"))) {
                index = end - 1;
            } else if (!NO_FALLBACK.matcher(name).matches()) {
                names.add(name);
            }
        }
        return new ArrayList<>(names);
    }

    private List<Integer> childrenOf(int parent) {
        return IntStream.range(parent + 1, endOf(parent))
                .filter(index -> plan.get(index).depth == plan.get(parent).depth + 1)
                .boxed()
                .collect(Collectors.toList());
    }

    /** The position after an operator's last descendant. */
    private int endOf(int top) {
        int end = top + 1;
        while (end < plan.size() && plan.get(end).depth > plan.get(top).depth) {
            end++;
        }
        return end;
    }

    private NodeCosts costsAt(int index) {
        return new NodeCosts(plan.get(index), values);
    }

    private static long larger(@Nullable Long known, long size) {
        return known == null ? size : Math.max(known, size);
    }
}
