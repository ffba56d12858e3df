package io.embertap.stall;

/** Why an app's driver does not start, where that is more than waiting its turn. */
enum StartObstacle {
    MASTERS_SHARE("the share for masters is used up, though there is room", "Raise the masters' share."),
    APP_LIMIT(
            "the limit on running apps is taken up by apps that do no work",
            "Raise the limit, or stop an app that holds a place in it."),
    TOO_BIG(
            "no node is large enough for the driver",
            "Lower spark.driver.memory or spark.driver.cores, or add a larger node."),
    GROUP_TOO_BIG(
            "the PodGroup asks for more than the whole cluster has",
            "Lower its minResources to the driver and one executor."),
    NO_ELIGIBLE_NODE(
            "no node will take the driver",
            "Check that nodes are up, and the driver's selectors, tolerations or node labels."),
    QUOTA("the queue is too small for the driver", "Lower spark.driver.memory."),
    IDLE_HOLDER(Cause.IDLE_HOLDER.because, Cause.IDLE_HOLDER.remedy),
    BLOCKED(Cause.BLOCKED.because, Cause.BLOCKED.remedy),
    HELD_BY_SCHEDULER(
            "a batch scheduler holds the driver back, though no other app works",
            "Check that the scheduler runs, that its queue is open, and that the queue's limits allow the app. Under Volcano, compare the PodGroup's minResources with the Queue's capability."),
    REFUSED(
            "the driver gets no node, though one has room",
            "Check the pod's volumes and affinity, and that the scheduler runs."),
    START_FAILURE(
            "the driver has a node but does not start",
            "Check the driver's image, and the volumes and secrets that it mounts.");

    final String because;
    final String remedy;

    StartObstacle(String because, String remedy) {
        this.because = because;
        this.remedy = remedy;
    }
}
