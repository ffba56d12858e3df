package io.embertap.finding;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.embertap.protocol.ClusterManager;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Who holds what in a deadlock, and who waits for it. All but the manager and the apps need a watched cluster. */
public record DeadlockEvidence(
        ClusterManager manager,
        @Nullable String limit,
        List<Waiter> apps,
        @Nullable List<Place> nodes,
        @Nullable List<Place> quotas,
        @Nullable List<String> blockedBehind,
        @Nullable Boolean victimsAreFewest,
        @Nullable List<String> commands,
        @Nullable String unconfirmedBecause) {

    /** A node or a quota, with its amounts as Kubernetes writes them. */
    public record Place(String name, Map<String, String> size, Map<String, String> free) {}

    /** One process, as its app's settings size it. */
    public record Size(
            @Nullable Double cores,
            @Nullable Long heapBytes,
            @Nullable Double gpus) {}

    /** An app that waits for an executor. Which kind it is shows in its fields. */
    @JsonTypeInfo(use = JsonTypeInfo.Id.DEDUCTION, defaultImpl = Reported.class)
    @JsonSubTypes({@JsonSubTypes.Type(Reported.class), @JsonSubTypes.Type(Watched.class)})
    public sealed interface Waiter {
        String appId();

        @Nullable
        String name();

        @Nullable
        String queue();
    }

    /** An app as its own heartbeats describe it. */
    public record Reported(
            String appId,
            String name,
            @Nullable String queue,
            long starvedMs,
            int pendingTasks,
            @Nullable Size driverHolds,
            @Nullable Size executorNeeds)
            implements Waiter {}

    /** An app as its cluster's watch sees it. */
    public record Watched(
            String appId,
            @Nullable String name,
            boolean hasListener,
            @Nullable String queue,
            @Nullable String driver,
            @Nullable Long starvedMs,
            int executors,
            Map<String, String> holds,
            List<String> holdsOn,
            @Nullable Map<String, String> needs,
            @Nullable String schedulerSays,
            @Nullable String startProblem)
            implements Waiter {}

    public static DeadlockEvidence suspected(ClusterManager manager, List<Waiter> apps) {
        return new DeadlockEvidence(manager, null, apps, null, null, null, null, null, null);
    }
}
