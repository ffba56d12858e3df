package io.embertap.capacity;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far a cluster is from a deadlock among apps of one shape.
 *
 * @param limit what their drivers would use up: the nodes, or a quota by its name
 * @param queues the namespaces or queues in which such apps ran
 * @param deadlockAt how many drivers at once can deadlock it
 * @param mostAtOnce how many, of this shape or larger, it has lately run at once
 * @param preventedBy what keeps that many from deadlocking, if anything does
 */
public record Margin(
        Map<String, String> driver,
        Map<String, String> executor,
        String limit,
        List<String> queues,
        int deadlockAt,
        int mostAtOnce,
        @Nullable String preventedBy) {
    public static final String NODES = "nodes";

    /** Whether nothing prevents it, and the cluster has come four fifths of the way, rounded down. */
    public boolean atRisk() {
        return preventedBy == null && mostAtOnce >= deadlockAt * 4L / 5;
    }
}
