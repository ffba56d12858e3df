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
 * @param shape null until both its driver and an executor have been seen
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
        @Nullable String startProblem,
        @Nullable AppShape shape,
        @Nullable Yarn yarn) {

    public WatchedApp(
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
        this(
                id,
                namespace,
                driver,
                operatorApp,
                createdAt,
                priority,
                holdings,
                executors,
                request,
                startProblem,
                null,
                null);
    }

    /**
     * What is particular to an app of YARN, which runs other engines too.
     *
     * @param hidden whether the watch may not view it, and so knows neither what it holds nor what it wants
     */
    public record Yarn(String user, boolean spark, boolean hidden) {}

    /** What it has on one node. A pod that has no node yet still counts against quotas. */
    public record Holding(@Nullable String node, Amounts amounts, boolean driver) {
        /** The node of executors that the snapshot also has among its pooled holdings. */
        public static final String UNKNOWN_NODE = "";
    }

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
        PREEMPTING,
        /** The rest are drivers' alone. A batch scheduler has this one, in queues that the watch cannot see. */
        IN_BATCH_QUEUE,
        /** Volcano has not admitted its PodGroup. The request is that of the whole group. */
        GROUP_PENDING,
        MASTERS_SHARE,
        USERS_SHARE,
        APP_LIMIT,
        /** It has a node, but its pod does not start. */
        STARTING
    }

    public boolean hidden() {
        return yarn != null && yarn.hidden;
    }

    public Amounts held(Predicate<Holding> which) {
        return holdings.stream()
                .filter(holding -> holding.node != null && which.test(holding))
                .map(Holding::amounts)
                .reduce(Amounts.NONE, Amounts::plus);
    }
}
