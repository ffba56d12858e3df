package io.embertap.cluster;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.capacity.Amounts;
import io.embertap.capacity.AppShape;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.WatchedApp;
import io.embertap.protocol.ClusterManager;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns a ResourceManager's answers into one snapshot. */
final class YarnCapacity {
    /**
     * The scheduler's reasons for holding an app. Only these words are passed on, since an app's diagnostics can also
     * quote its errors and its log.
     */
    private static final List<Reason> REASONS = List.of(
            new Reason("Queue's AM resource limit exceeded", WatchedApp.Wait.MASTERS_SHARE),
            new Reason("User's AM resource limit exceeded", WatchedApp.Wait.USERS_SHARE),
            new Reason("exceeds maximum AM resource allowed", WatchedApp.Wait.MASTERS_SHARE),
            new Reason("has reached the maximum limit of runnable applications", WatchedApp.Wait.APP_LIMIT),
            new Reason("exceeds current queue or its parents maximum resource allowed", WatchedApp.Wait.REFUSED),
            new Reason("exceeds the available resources of the node", WatchedApp.Wait.REFUSED),
            new Reason("Skipping AM assignment as cluster resource is empty", WatchedApp.Wait.REFUSED),
            new Reason("waiting for resources to be assigned for AM", WatchedApp.Wait.REFUSED));

    private final YarnNodes nodes;
    private final YarnQueues queues;
    private final Map<String, WatchedApp> before;

    private record Reason(String words, WatchedApp.Wait state) {}

    /** Takes the apps of the snapshot before, by id, as sizes show only while they are asked for. */
    YarnCapacity(YarnNodes nodes, YarnQueues queues, Map<String, WatchedApp> before) {
        this.nodes = nodes;
        this.queues = queues;
        this.before = before;
    }

    Capacity of(JsonNode listed, Capacity.Yarn yarn) {
        List<WatchedApp> apps = new ArrayList<>();
        listed.forEach(app -> apps.add(app.path("startedTime").asLong() > 0 ? watched(app) : hidden(app)));
        chargeTheUnseen(apps);
        List<Capacity.Node> machines = nodes.list(queues::counted);
        // Each partition has limits of its own, which are left out. That can only miss a deadlock.
        boolean limitsHold = !nodes.labelled();
        return new Capacity(
                ClusterManager.YARN,
                "",
                machines,
                limitsHold ? quotas(apps) : List.of(),
                apps,
                executorsOn(machines, apps),
                queues.driverLimits,
                yarn);
    }

    /** YARN's own figure of a user's use has reserved room in it, so that is summed from the apps. */
    private List<Capacity.Quota> quotas(List<WatchedApp> apps) {
        Map<String, Amounts> byUser = apps.stream()
                .collect(Collectors.toMap(
                        app -> app.namespace() + "/"
                                + requireNonNull(app.yarn()).user(),
                        app -> app.held(any -> true),
                        Amounts::plus));
        return queues.quotas.stream()
                .map(quota -> new Capacity.Quota(
                        quota.namespace(),
                        quota.name(),
                        quota.hard(),
                        quota.free().minus(byUser.getOrDefault(quota.scope(), Amounts.NONE)),
                        quota.user()))
                .toList();
    }

    private WatchedApp watched(JsonNode app) {
        String id = app.path("id").asText();
        int containers = Math.max(0, app.path("runningContainers").asInt());
        Amounts all = queues.counted(YarnSizes.of(app, "allocatedMB", "allocatedVCores"));
        boolean unmanaged = app.path("unmanagedApplication").asBoolean();
        boolean hasMaster = containers > 0 && !unmanaged;
        int executors = hasMaster ? containers - 1 : containers;
        Optional<Amounts> knownMaster = hasMaster ? masterOf(app, all, containers) : Optional.empty();
        Amounts master = hasMaster ? knownMaster.orElse(YarnSizes.part(all, 1.0 / containers)) : Amounts.NONE;
        List<WatchedApp.Holding> holdings = new ArrayList<>();
        if (hasMaster) {
            holdings.add(new WatchedApp.Holding(
                    nodes.idAt(app.path("amHostHttpAddress").asText()), master, true));
        }
        if (executors > 0) {
            holdings.add(new WatchedApp.Holding(WatchedApp.Holding.UNKNOWN_NODE, all.minus(master), false));
        }
        boolean accepted = app.path("state").asText().equals("ACCEPTED");
        WatchedApp.Request request = request(app, accepted && !hasMaster && !unmanaged);
        boolean spark =
                app.path("applicationType").asText().toUpperCase(Locale.ROOT).contains("SPARK");
        AppShape shape = before.containsKey(id) ? before.get(id).shape() : null;
        if (spark && shape == null && knownMaster.isPresent() && (request != null || executors > 0)) {
            shape = new AppShape(
                    master,
                    YarnNodes.group(app.path("amNodeLabelExpression").asText()),
                    request == null ? YarnSizes.part(all.minus(master), 1.0 / executors) : request.amounts(),
                    request == null
                            ? YarnNodes.group(app.path("appNodeLabelExpression").asText())
                            : request.nodeGroup(),
                    "",
                    false);
        }
        return new WatchedApp(
                id,
                queues.pathOf(app.path("queue").asText()),
                null,
                null,
                app.path("startedTime").asLong(),
                app.path("priority").asInt(),
                holdings,
                executors,
                request,
                null,
                shape,
                new WatchedApp.Yarn(app.path("user").asText(), spark, false));
    }

    /** The Fair scheduler does not say, so the size is kept from when the master ran alone or was asked for. */
    private Optional<Amounts> masterOf(JsonNode app, Amounts all, int containers) {
        Amounts told = app.path("resourceInfo").findValues("amUsed").stream()
                .map(YarnSizes::of)
                .reduce(Amounts.NONE, Amounts::plus);
        WatchedApp earlier = before.get(app.path("id").asText());
        if (containers == 1 || told.get(Amounts.MEMORY) > 0) {
            return Optional.of(containers == 1 ? all : queues.counted(told));
        } else if (earlier == null || earlier.hidden()) {
            return Optional.empty();
        } else if (earlier.shape() != null) {
            return Optional.of(earlier.shape().driver());
        } else if (earlier.request() != null && earlier.request().driver()) {
            return Optional.of(earlier.request().amounts());
        }
        return Optional.of(earlier.held(WatchedApp.Holding::driver))
                .filter(held -> earlier.executors() == 0 && !held.byName().isEmpty());
    }

    /** The least that it asks for. Hosts and racks only repeat what is asked of any node. */
    private WatchedApp.@Nullable Request request(JsonNode app, boolean forMaster) {
        String diagnostics = forMaster ? app.path("diagnostics").asText() : "";
        Optional<Reason> reason = REASONS.stream()
                .filter(known -> diagnostics.contains(known.words))
                .findFirst();
        return app.path("resourceRequests")
                .valueStream()
                .filter(ask -> ask.path("resourceName").asText().equals("*")
                        && ask.path("numContainers").asInt() > 0)
                .min(Comparator.comparingLong(
                        ask -> ask.at("/capability/memory").asLong()))
                .map(ask -> new WatchedApp.Request(
                        forMaster,
                        queues.counted(YarnSizes.of(ask.path("capability"))),
                        YarnNodes.group(ask.path("nodeLabelExpression").asText()),
                        reason.map(Reason::state).orElse(WatchedApp.Wait.REFUSED),
                        null,
                        reason.map(Reason::words).orElse(null)))
                .orElse(null);
    }

    /** Without the right to view an app, its start time and its containers read 0. */
    private WatchedApp hidden(JsonNode app) {
        return hidden(
                app.path("id").asText(),
                queues.pathOf(app.path("queue").asText()),
                app.path("user").asText(),
                Amounts.NONE);
    }

    private static WatchedApp hidden(String id, String queue, String user, Amounts holds) {
        return new WatchedApp(
                id,
                queue,
                null,
                null,
                0,
                0,
                List.of(new WatchedApp.Holding(WatchedApp.Holding.UNKNOWN_NODE, holds, false)),
                1,
                null,
                null,
                null,
                new WatchedApp.Yarn(user, false, true));
    }

    /** What a queue holds beyond its known apps is a hidden one's. YARN can be set to leave those out of its list. */
    private void chargeTheUnseen(List<WatchedApp> apps) {
        Map<String, Amounts> unseen = new TreeMap<>(queues.used);
        apps.forEach(
                app -> unseen.computeIfPresent(app.namespace(), (queue, left) -> left.minus(app.held(any -> true))));
        unseen.values().removeIf(left -> left.get(Amounts.MEMORY) <= 0);
        apps.replaceAll(app -> {
            Amounts left = app.hidden() ? unseen.remove(app.namespace()) : null;
            return left == null
                    ? app
                    : hidden(
                            app.id(),
                            app.namespace(),
                            requireNonNull(app.yarn()).user(),
                            queues.counted(left));
        });
        unseen.forEach((queue, left) -> apps.add(hidden("unlisted in " + queue, queue, "", queues.counted(left))));
    }

    /** The list of apps does not say where executors run, so they are what each node holds beyond its masters. */
    private static List<WatchedApp.Holding> executorsOn(List<Capacity.Node> machines, List<WatchedApp> apps) {
        Map<String, Amounts> masters = new HashMap<>();
        apps.stream()
                .flatMap(app -> app.holdings().stream())
                .filter(WatchedApp.Holding::driver)
                .forEach(master -> masters.merge(master.node(), master.amounts(), Amounts::plus));
        return machines.stream()
                .map(node -> new WatchedApp.Holding(
                        node.name(),
                        node.usable().minus(node.free()).minus(masters.getOrDefault(node.name(), Amounts.NONE)),
                        false))
                .filter(holding -> holding.amounts().get(Amounts.MEMORY) > 0)
                .toList();
    }
}
