package io.embertap.capacity;

import io.embertap.protocol.ClusterManager;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A watched cluster at one moment. Amounts are as Kubernetes writes them.
 *
 * @param waiting the oldest of the apps that wait for a driver or a first executor
 * @param holding the largest of the other apps
 * @param hiddenApps how many apps the watch may not view
 * @param margin the nearest deadlock, if the apps that it has run can make one
 */
public record ClusterSummary(
        String name,
        ClusterManager manager,
        long time,
        int nodes,
        Map<String, String> size,
        Map<String, String> free,
        int waitingApps,
        int holdingApps,
        int hiddenApps,
        List<ClusterApp> waiting,
        List<ClusterApp> holding,
        List<ClusterLimit> limits,
        @Nullable Margin margin) {

    /** An app as its cluster sees it. Only its listener gives it a run and a name. */
    public record ClusterApp(
            String appId,
            @Nullable String runId,
            @Nullable String name,
            String queue,
            long submitTime,
            Map<String, String> holds,
            @Nullable String waitsFor,
            @Nullable Map<String, String> needs,
            @Nullable String schedulerSays) {}

    /** A quota, or a limit on drivers, that holds for some of the apps. */
    public record ClusterLimit(String queue, String name, Map<String, String> size, Map<String, String> free) {}
}
