package io.embertap.api;

import io.embertap.profile.Flames;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One flame graph, which is named by its stage's id or as the driver's. */
public record FlameDetail(
        String name,
        long samples,
        @Nullable String hottestFrame,
        @Nullable Long hottestSamples,
        @Nullable Long pythonSamples) {
    /** The heaviest stage first, and the driver last. */
    static List<FlameDetail> of(Flames flames) {
        return flames.graphs.stream()
                .sorted(Comparator.comparing(
                                (Flames.Graph graph) -> graph.name().equals(Flames.DRIVER))
                        .thenComparingLong(graph -> -graph.samples()))
                .map(graph -> new FlameDetail(
                        graph.name(),
                        graph.samples(),
                        graph.hottest(),
                        graph.hottest() == null ? null : graph.hottestSamples(),
                        graph.pythonSamples() == 0 ? null : graph.pythonSamples()))
                .toList();
    }
}
