package io.embertap.stall;

import static java.util.Objects.requireNonNull;

import io.embertap.capacity.Demand;
import io.embertap.capacity.WatchedApp;
import io.embertap.capacity.graph.WaitGraph;
import org.jspecify.annotations.Nullable;

/**
 * An app as both its cluster and its listener see it.
 *
 * @param demand null if it has no listener, or none that is heard
 * @param run its listener's latest report, however old
 * @param cause why it waits, where that shows without looking at the other apps
 */
record JoinedApp(
        WatchedApp watched,
        @Nullable Demand demand,
        @Nullable Demand run,
        WaitGraph.Role role,
        @Nullable Cause cause) {
    String id() {
        return watched.id();
    }

    WatchedApp.Request request() {
        return requireNonNull(watched.request());
    }

    boolean waitsForDriver() {
        return watched.request() != null && request().driver();
    }

    /** Whether its driver would take room that came free. */
    boolean isQueuedDriver() {
        return waitsForDriver()
                && switch (request().state()) {
                    case GATED, GROUP_PENDING, STARTING -> false;
                    default -> true;
                };
    }

    boolean holdsRoom() {
        return watched.executors() > 0 || watched.holdings().stream().anyMatch(holding -> holding.node() != null);
    }
}
