package io.embertap.capacity;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import io.embertap.protocol.ClusterManager;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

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
        List<WatchedApp.Holding> pooled,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<DriverLimit> driverLimits,
        @Nullable Yarn yarn) {

    /** The group of every node that takes work at all. */
    public static final int ANY_NODE = 0;

    private static final int MAX_PART_ITEMS = 1000;

    public Capacity(
            ClusterManager manager,
            String address,
            List<Node> nodes,
            List<Quota> quotas,
            List<WatchedApp> watchedApps,
            List<WatchedApp.Holding> pooled) {
        this(manager, address, nodes, quotas, watchedApps, pooled, List.of(), null);
    }

    /**
     * One machine.
     *
     * @param usable its room, less what every node runs
     * @param free what is left, counting what is on its way out as gone
     * @param groups the sets of selectors and tolerations that it satisfies
     */
    public record Node(String name, Amounts usable, Amounts free, List<Integer> groups) {}

    /**
     * A limit on one namespace, or on one queue with those below it.
     *
     * @param user the only user whom it limits. YARN serves a user who is not yet past this, however large the request.
     */
    public record Quota(
            String namespace,
            String name,
            Amounts hard,
            Amounts free,
            @Nullable String user) {
        public Quota(String namespace, String name, Amounts hard, Amounts free) {
            this(namespace, name, hard, free, null);
        }

        public String scope() {
            return user == null ? namespace : namespace + "/" + user;
        }
    }

    /**
     * What is particular to a YARN cluster.
     *
     * @param fair whether it runs the Fair scheduler, and not the Capacity scheduler
     * @param inCloud whether it may have an autoscaler that has yet to show itself
     * @param growthWaitMs how long an autoscaler may take to add a node, if that was set
     */
    public record Yarn(
            boolean fair, boolean inCloud, @Nullable Long growthWaitMs) {}

    /** The namespaces or queues whose limits hold in this one, from itself upwards. */
    public List<String> scopesOf(String namespace) {
        List<String> scopes = new ArrayList<>(List.of(namespace));
        for (int dot = namespace.lastIndexOf('.'); yarn != null && dot > 0; dot = namespace.lastIndexOf('.', dot - 1)) {
            scopes.add(namespace.substring(0, dot));
        }
        return scopes;
    }

    public List<String> scopesOf(WatchedApp app) {
        List<String> scopes = scopesOf(app.namespace());
        if (app.yarn() != null) {
            scopes.add(app.namespace() + "/" + app.yarn().user());
        }
        return scopes;
    }

    public Amounts total(Function<Node, Amounts> which, int group) {
        return nodes.stream()
                .filter(node -> node.groups.contains(group))
                .map(which)
                .reduce(Amounts.NONE, Amounts::plus);
    }

    /** Splits it into parts that each fit a record. */
    public List<Capacity> parts() {
        List<Capacity> parts = new ArrayList<>();
        addPart(parts);
        split(
                nodes,
                node -> 1 + node.groups.size() / 20,
                some -> addPart(parts).nodes.addAll(some));
        split(quotas, quota -> 1, some -> addPart(parts).quotas.addAll(some));
        split(
                watchedApps,
                watched -> 3 + watched.holdings().size(),
                some -> addPart(parts).watchedApps.addAll(some));
        split(pooled, holding -> 1, some -> addPart(parts).pooled.addAll(some));
        split(driverLimits, limit -> 1, some -> addPart(parts).driverLimits.addAll(some));
        return parts;
    }

    private Capacity addPart(List<Capacity> parts) {
        Capacity empty = new Capacity(
                manager,
                address,
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                new ArrayList<>(),
                yarn);
        parts.add(empty);
        return empty;
    }

    public static Capacity join(List<Capacity> parts) {
        return new Capacity(
                parts.get(0).manager,
                parts.get(0).address,
                all(parts, Capacity::nodes),
                all(parts, Capacity::quotas),
                all(parts, Capacity::watchedApps),
                all(parts, Capacity::pooled),
                all(parts, Capacity::driverLimits),
                parts.get(0).yarn);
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
