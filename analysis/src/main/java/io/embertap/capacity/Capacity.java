package io.embertap.capacity;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.embertap.protocol.ClusterManager;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;

/**
 * A cluster at one moment, as its own manager sees it.
 *
 * @param address the standalone master's, for commands
 * @param pooled what executors hold where the manager does not say whose they are
 */
public record Capacity(
        ClusterManager manager,
        String address,
        List<Node> nodes,
        List<Quota> quotas,
        @JsonProperty("tenants") List<WatchedApp> watchedApps,
        List<WatchedApp.Holding> pooled) {
    /** The group of every node that takes work at all. */
    public static final int ANY_NODE = 0;

    private static final int MAX_PART_ITEMS = 1000;

    /**
     * One machine.
     *
     * @param usable its room, less what every node runs
     * @param free what is left, counting what is on its way out as gone
     * @param groups the sets of selectors and tolerations that it satisfies
     */
    public record Node(String name, Amounts usable, Amounts free, List<Integer> groups) {}

    /** A limit on one namespace. */
    public record Quota(String namespace, String name, Amounts hard, Amounts free) {}

    /** Splits it into parts that each fit a record. */
    public List<Capacity> parts() {
        List<Capacity> parts = new ArrayList<>();
        parts.add(new Capacity(manager, address, List.of(), List.of(), List.of(), List.of()));
        split(
                nodes,
                node -> 1,
                some -> parts.add(new Capacity(manager, address, some, List.of(), List.of(), List.of())));
        split(
                quotas,
                quota -> 1,
                some -> parts.add(new Capacity(manager, address, List.of(), some, List.of(), List.of())));
        split(
                watchedApps,
                watched -> 2 + watched.holdings().size(),
                some -> parts.add(new Capacity(manager, address, List.of(), List.of(), some, List.of())));
        split(
                pooled,
                holding -> 1,
                some -> parts.add(new Capacity(manager, address, List.of(), List.of(), List.of(), some)));
        return parts;
    }

    public static Capacity join(List<Capacity> parts) {
        return new Capacity(
                parts.get(0).manager,
                parts.get(0).address,
                all(parts, Capacity::nodes),
                all(parts, Capacity::quotas),
                all(parts, Capacity::watchedApps),
                all(parts, Capacity::pooled));
    }

    private static <T> List<T> all(List<Capacity> parts, Function<Capacity, List<T>> items) {
        return parts.stream().flatMap(part -> items.apply(part).stream()).toList();
    }

    private static <T> void split(List<T> items, ToIntFunction<T> weight, Consumer<List<T>> parts) {
        int from = 0;
        int filled = 0;
        for (int item = 0; item < items.size(); item++) {
            filled += weight.applyAsInt(items.get(item));
            if (filled >= MAX_PART_ITEMS || item == items.size() - 1) {
                parts.accept(List.copyOf(items.subList(from, item + 1)));
                from = item + 1;
                filled = 0;
            }
        }
    }
}
