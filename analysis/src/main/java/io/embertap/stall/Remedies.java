package io.embertap.stall;

import static io.embertap.finding.Words.quoted;

import io.embertap.capacity.Capacity;
import io.embertap.capacity.Demand;
import io.embertap.capacity.WatchedApp;
import io.embertap.protocol.ClusterManager;
import io.embertap.protocol.Placement;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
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
                + LastingFixes.withoutSizes(youngest.placement().manager);
    }

    static String starvation(Placement placement, String appId) {
        String look = switch (placement.manager) {
            case KUBERNETES ->
                "Ask the scheduler why: kubectl describe pods -n " + quoted(placement.queue) + " -l "
                        + quoted("spark-app-selector=" + appId)
                        + ". If there is no executor pod, check the namespace's ResourceQuota.";
            case YARN -> "Ask YARN why: yarn application -status " + quoted(appId) + ", and check the queue's limits.";
            case STANDALONE -> "Check on the master's page that a worker is alive and has room for one executor.";
            case LOCAL, OTHER -> "Check in the driver's log whether executors are refused or fail to start.";
        };
        return look + " If one executor is too large to place, lower spark.executor.cores or spark.executor.memory.";
    }

    /** One line for each, after a line break. */
    static String stopEach(List<JoinedApp> apps, Capacity capacity) {
        return apps.stream().map(app -> "\n" + stop(app.watched(), capacity)).collect(Collectors.joining());
    }

    /** The command that stops an app. */
    static String stop(WatchedApp app, Capacity capacity) {
        return app.operatorApp() == null
                ? stop(capacity.manager(), app.id(), app.driver(), capacity.address(), app.namespace())
                : "kubectl delete sparkapplication " + quoted(app.operatorApp()) + " -n " + quoted(app.namespace());
    }

    private static String stop(Demand app) {
        Placement placement = app.placement();
        return stop(placement.manager, app.member().appId(), placement.driverId, placement.nodes, placement.queue);
    }

    private static String stop(
            ClusterManager manager, String appId, @Nullable String driver, String master, String namespace) {
        String byHand = "# Stop the driver of " + quoted(appId.replaceAll("\\s", " ")) + " where it runs.";
        return switch (manager) {
            case YARN -> "yarn application -kill " + quoted(appId);
            case STANDALONE ->
                driver == null
                        ? byHand
                        : "spark-class org.apache.spark.deploy.Client kill " + quoted(master) + " " + quoted(driver);
            case KUBERNETES ->
                driver == null ? byHand : "kubectl delete pod " + quoted(driver) + " -n " + quoted(namespace);
            case LOCAL, OTHER -> byHand;
        };
    }
}
