package io.embertap.capacity;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A Spark app as its cluster sees it, with the listener or without.
 *
 * @param id its app id, or its driver's where that is all that is known
 * @param driver its driver's pod name or standalone id, if that is in the cluster
 * @param operatorApp the SparkApplication that would restart its driver
 * @param executors how many of its executors have been given a place
 * @param request the least that it waits for: its driver if that has no place, else one executor
 * @param startProblem why an executor that has a place is not running
 */
public record WatchedApp(
        String id,
        String namespace,
        @Nullable String driver,
        @Nullable String operatorApp,
        long createdAt,
        int priority,
        List<Holding> holdings,
        int executors,
        @Nullable Request request,
        @Nullable String startProblem) {

    /** What it has on one node. A pod that has no node yet still counts against quotas. */
    public record Holding(@Nullable String node, Amounts amounts, boolean driver) {}

    /**
     * One process that waits for a place.
     *
     * @param doubt what about it the model leaves out, if anything
     * @param message the scheduler's own words, only to show
     */
    public record Request(
            boolean driver,
            Amounts amounts,
            int nodeGroup,
            Wait state,
            @Nullable String doubt,
            @Nullable String message) {}

    /** Why a request has no place, as far as the cluster says. */
    public enum Wait {
        REFUSED,
        UNTRIED,
        /** It has no pod, and so has yet to pass its quotas. */
        UNCREATED,
        GATED,
        SCALING_UP,
        PREEMPTING
    }

    public Amounts held(Predicate<Holding> which) {
        return holdings.stream()
                .filter(holding -> holding.node != null && which.test(holding))
                .map(Holding::amounts)
                .reduce(Amounts.NONE, Amounts::plus);
    }
}
