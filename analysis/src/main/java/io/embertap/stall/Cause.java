package io.embertap.stall;

/** Why an app has no executor, where the cluster's capacity is known. */
enum Cause {
    WAITING_FOR_CAPACITY(Paging.NEVER, "an autoscaler is adding a node", "Wait for the new node."),
    PREEMPTION(Paging.NEVER, "the scheduler is evicting pods to make room", "Wait for the evicted pods to end."),
    QUEUED(
            Paging.NEVER,
            "it is queued",
            "It should run once others finish or it is admitted. If that takes too long, add capacity."),
    START_FAILURE(
            Paging.IN_TIME,
            "its executors get a place but do not start",
            "Check the executors' logs, and their image if they have one."),
    TOO_BIG(
            Paging.IN_TIME,
            "no node is large enough for one executor",
            "Lower spark.executor.cores or spark.executor.memory, or add a larger node."),
    NO_ELIGIBLE_NODE(
            Paging.IN_TIME,
            "no node will take its executors",
            "Check that nodes are up, and the executors' selectors, tolerations or node labels."),
    QUOTA(
            Paging.IN_TIME,
            "its quota has no room for one executor",
            "Raise the ResourceQuota, or lower spark.executor.cores or spark.executor.memory."),
    IDLE_HOLDER(
            Paging.IN_TIME,
            "idle apps hold the room",
            "Stop an idle app, or let it give back executors with spark.dynamicAllocation.enabled."),
    BLOCKED(
            Paging.WHEN_QUIET,
            "the room is held by work that is not expected to end",
            "Stop one of the holders, or add capacity."),
    BEHIND_DEADLOCK(Paging.WHEN_QUIET, "deadlocked apps hold the room", "End the deadlock.");

    /** Whether a wait with this cause may turn critical. */
    enum Paging {
        NEVER,
        IN_TIME,
        WHEN_QUIET
    }

    final Paging paging;
    final String because;
    final String remedy;

    Cause(Paging paging, String because, String remedy) {
        this.paging = paging;
        this.because = because;
        this.remedy = remedy;
    }
}
