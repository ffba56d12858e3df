package io.embertap.profile;

import static io.embertap.protocol.TaskColumn.EXECUTOR_CPU_TIME;
import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static io.embertap.protocol.TaskColumn.JVM_GC_TIME;
import static io.embertap.protocol.TaskColumn.SHUFFLE_FETCH_WAIT_TIME;
import static io.embertap.protocol.TaskColumn.SHUFFLE_WRITE_TIME;

import io.embertap.protocol.SqlCosts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Shares out a query's task time. Spark times few operators, and its times of generated code overlap. So an operator keeps
 * what its own timers show, Python gets the time that its stage spent off the CPU, and the rest of a stage's time goes to
 * its other operators by the rows that they handled.
 */
public final class OperatorTimes {
    private static final Pattern TIMES_ITSELF = Pattern.compile("(?:Execute )?(?:Gpu|Photon|Comet).*");

    private final PlanTree plan;
    private final Function<Integer, @Nullable TaskTotals> stages;
    private final List<List<Integer>> stageIds = new ArrayList<>();
    private final double[] estimates;

    public OperatorTimes(PlanTree plan, Function<Integer, @Nullable TaskTotals> stages) {
        this.plan = plan;
        this.stages = stages;
        estimates = new double[plan.nodes.size()];
        placeInStages();
        Map<Integer, List<Integer>> members = new TreeMap<>();
        for (int index = 0; index < estimates.length; index++) {
            for (int stageId : isExchange(index) ? List.<Integer>of() : stageIds.get(index)) {
                members.computeIfAbsent(stageId, first -> new ArrayList<>()).add(index);
            }
        }
        members.forEach(this::share);
    }

    /** Null if nothing is known of it. */
    public @Nullable Long timeMs(int index) {
        Long timer = plan.nodes.get(index).timeMs;
        if (!isEstimated(index)) {
            return timer;
        }
        return Math.round(estimates[index]) + (timer == null || isPython(index) ? 0 : timer);
    }

    public boolean isEstimated(int index) {
        return estimates[index] > 0;
    }

    public List<Integer> stageIds(int index) {
        return stageIds.get(index);
    }

    /** An operator without metrics runs where its input is made, unless that is an exchange, and then where it is used. */
    private void placeInStages() {
        plan.nodes.forEach(node -> stageIds.add(node.stageIds));
        for (int index = estimates.length - 1; index > 0; index--) {
            int parent = plan.parent(index);
            if (stageIds.get(parent).isEmpty() && parent == index - 1 && !isExchange(index)) {
                stageIds.set(parent, stageIds.get(index));
            }
        }
        for (int index = 1; index < estimates.length; index++) {
            SqlCosts.Node node = plan.nodes.get(index);
            boolean hasInput = plan.below(index).size() > 1;
            if (stageIds.get(index).isEmpty() && node.rows == null && hasInput && !isExchange(index)) {
                stageIds.set(index, stageIds.get(plan.parent(index)));
            }
        }
    }

    private void share(int stageId, List<Integer> members) {
        TaskTotals stage = stages.apply(stageId);
        if (stage == null) {
            return;
        }
        long runMs = stage.get(EXECUTOR_RUN_TIME);
        double restMs = runMs - stage.get(SHUFFLE_WRITE_TIME) / 1e6 - stage.get(SHUFFLE_FETCH_WAIT_TIME);
        List<Integer> python = members.stream().filter(this::isPython).toList();
        for (int index : members) {
            restMs -= isPython(index) ? 0 : timerIn(runMs, index, 0);
        }
        double offCpuMs = runMs
                - stage.get(EXECUTOR_CPU_TIME) / 1e6
                - stage.get(JVM_GC_TIME)
                - stage.get(SHUFFLE_FETCH_WAIT_TIME);
        double timersMs = python.stream()
                .mapToDouble(index -> timerIn(runMs, index, runMs))
                .sum();
        double pythonMs = Math.max(0, Math.min(restMs, Math.min(offCpuMs, timersMs)));
        spread(pythonMs, python, index -> timerIn(runMs, index, runMs));
        // What is left beside a native engine's timers is mostly waiting for it, and belongs to no operator.
        if (members.stream()
                .noneMatch(index ->
                        TIMES_ITSELF.matcher(plan.nodes.get(index).name).matches())) {
            spread(restMs - pythonMs, members, this::rowsHandled);
        }
    }

    private void spread(double millis, List<Integer> operators, ToDoubleFunction<Integer> weight) {
        double all = operators.stream().mapToDouble(weight).sum();
        if (millis > 0 && all > 0) {
            operators.forEach(index -> estimates[index] += millis * weight.applyAsDouble(index) / all);
        }
    }

    private double rowsHandled(int index) {
        SqlCosts.Node node = plan.nodes.get(index);
        boolean timedScan = node.timeMs != null && node.name.contains("Scan");
        return timedScan || isPython(index) || PlanTree.passesRowsOn(node.name)
                ? 0
                : (double) plan.rowsIn(index) + plan.rowsOut(index);
    }

    /** The part of an operator's timer that falls to one of its stages, which ran for so long. */
    private double timerIn(long runMs, int index, long untimed) {
        Long timer = plan.nodes.get(index).timeMs;
        long allMs = stageIds.get(index).stream()
                .map(stages)
                .filter(Objects::nonNull)
                .mapToLong(stage -> stage.get(EXECUTOR_RUN_TIME))
                .sum();
        return timer == null ? (double) untimed : (double) timer * runMs / Math.max(1, allMs);
    }

    private boolean isPython(int index) {
        return plan.nodes.get(index).functions != null;
    }

    private boolean isExchange(int index) {
        String name = plan.nodes.get(index).name;
        return name.contains("Exchange") || name.contains("Subquery");
    }
}
