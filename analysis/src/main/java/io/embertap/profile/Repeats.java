package io.embertap.profile;

import static java.util.Objects.requireNonNullElse;

import io.embertap.protocol.SqlCosts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which of a run's queries scanned the same files, or ran the same Python function over the same rows. */
public final class Repeats {
    private static final int MAX_KINDS = 50;
    private static final int MAX_QUERIES = 20;

    /** The ids of the first queries that did each piece of work. */
    public Map<String, List<Long>> queries = new LinkedHashMap<>();

    public void add(SqlCosts costs) {
        PlanTree plan = new PlanTree(costs.plan);
        for (int index = 0; index < costs.plan.size(); index++) {
            String work = workOf(plan, index);
            List<Long> ids = work == null ? null : queries.computeIfAbsent(work, first -> new ArrayList<>());
            if (ids != null && ids.size() < MAX_QUERIES && !ids.contains(costs.sqlId)) {
                ids.add(costs.sqlId);
            }
            if (queries.size() > MAX_KINDS) {
                queries.remove(Collections.min(
                                queries.entrySet(),
                                Comparator.comparingInt(each -> each.getValue().size()))
                        .getKey());
            }
        }
    }

    /** Names an operator's work, if it ran and can be known again. Lambdas cannot be told apart. */
    public static @Nullable String workOf(PlanTree plan, int index) {
        SqlCosts.Node node = plan.nodes.get(index);
        if (node.functions == null) {
            return isInput(node) ? inputOf(node) + " " + node.rows : null;
        } else if (node.stageIds.isEmpty() || node.functions.isEmpty() || node.functions.contains("<lambda>")) {
            return null;
        }
        return plan.below(index).stream()
                .filter(Repeats::isInput)
                .max(Comparator.comparingLong(scan -> requireNonNullElse(scan.bytes, 0L)))
                .map(scan -> node.functions + " " + plan.rowsIn(index) + " " + inputOf(scan))
                .orElse(null);
    }

    /** A scan under a cache that is already filled is in the plan, and in no stage. */
    private static boolean isInput(SqlCosts.Node node) {
        return node.name.contains("Scan")
                && node.location != null
                && !node.location.contains("_delta_log")
                && node.bytes != null
                && !node.stageIds.isEmpty();
    }

    private static String inputOf(SqlCosts.Node scan) {
        return requireNonNullElse(scan.location, "").hashCode() + " " + scan.bytes;
    }
}
