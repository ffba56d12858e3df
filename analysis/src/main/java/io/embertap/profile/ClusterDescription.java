package io.embertap.profile;

import io.embertap.driver.app.Platform;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a cluster file adds to what a run shows.
 *
 * @param fixed the properties that must not be advised
 * @param notes what the file lacks
 */
public record ClusterDescription(
        @Nullable Platform platform,
        @Nullable Machine worker,
        @Nullable Machine driver,
        @Nullable Integer workers,
        Set<String> fixed,
        List<String> notes) {
    public static final ClusterDescription NONE = new ClusterDescription(null, null, null, null, Set.of(), List.of());

    public ClusterDescription on(Platform otherPlatform) {
        return new ClusterDescription(otherPlatform, worker, driver, workers, fixed, notes);
    }
}
