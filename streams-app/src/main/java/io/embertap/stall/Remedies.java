package io.embertap.stall;

import static io.embertap.finding.Words.quoted;

import io.embertap.capacity.Capacity;
import io.embertap.capacity.Demand;
import io.embertap.capacity.Tenant;
import io.embertap.protocol.Placement;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What to do about a stall, for each cluster manager. */
final class Remedies {
    private Remedies() {}

    /** For a deadlock that is only suspected. The youngest app has the least to lose. */
    static String deadlock(List<Demand> apps) {
        Demand youngest = Collections.max(
                apps, Comparator.comparingLong(app -> app.signs().startTime()));
        return "Check that their executors wait for room, rather than fail to start. If so, stop one of the apps, and run it again once the others have executors. This stops the youngest:\n"
                + stop(youngest) + "\n"
                + switch (youngest.placement().manager) {
                    case Placement.KUBERNETES ->
                        "To prevent it, admit each driver together with its executors, as Volcano and YuniKorn can,"
                                + " or give drivers their own nodes with spark.kubernetes.driver.node.selector.*.";
                    case Placement.YARN ->
                        "To prevent it, lower the queue's maximum-am-resource-percent, or its maxAMShare.";
                    case Placement.STANDALONE ->
                        "To prevent it, set spark.deploy.maxDrivers on the master (Spark 4.0 and later), or submit in client mode.";
                    default -> "To prevent it, limit how many drivers run at once.";
                };
    }

    static String starvation(Placement placement, String appId) {
        String look = switch (placement.manager) {
            case Placement.KUBERNETES ->
                "Ask the scheduler why: kubectl describe pods -n " + quoted(placement.queue) + " -l "
                        + quoted("spark-app-selector=" + appId)
                        + ". If there is no executor pod, check the namespace's ResourceQuota.";
            case Placement.YARN ->
                "Ask YARN why: yarn application -status " + quoted(appId) + ", and check the queue's limits.";
            case Placement.STANDALONE ->
                "Check on the master's page that a worker is alive and has room for one executor.";
            default -> "Check in the driver's log whether executors are refused or fail to start.";
        };
        return look + " If one executor is too large to place, lower spark.executor.cores or spark.executor.memory.";
    }

    /** The command that stops an app. */
    static String stop(Tenant app, Capacity capacity) {
        return app.operatorApp() == null
                ? stop(capacity.manager(), app.id(), app.driver(), capacity.address(), app.namespace())
                : "kubectl delete sparkapplication " + quoted(app.operatorApp()) + " -n " + quoted(app.namespace());
    }

    private static String stop(Demand app) {
        Placement placement = app.placement();
        return stop(placement.manager, app.member().appId(), placement.driverId, placement.nodes, placement.queue);
    }

    private static String stop(String manager, String appId, @Nullable String driver, String master, String namespace) {
        if (manager.equals(Placement.YARN)) {
            return "yarn application -kill " + quoted(appId);
        } else if (driver != null && manager.equals(Placement.STANDALONE)) {
            return "spark-class org.apache.spark.deploy.Client kill " + quoted(master) + " " + quoted(driver);
        } else if (driver != null && manager.equals(Placement.KUBERNETES)) {
            return "kubectl delete pod " + quoted(driver) + " -n " + quoted(namespace);
        }
        return "# Stop the driver of " + quoted(appId.replaceAll("\\s", " ")) + " where it runs.";
    }
}
