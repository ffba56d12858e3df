package io.embertap.benchmarks.soak;

import static io.embertap.driver.config.Sizes.GIB;

import io.embertap.capacity.Amounts;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.WatchedApp;
import io.embertap.protocol.Batch;
import io.embertap.protocol.ClusterManager;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A Kubernetes cluster that places pods in the order in which they were asked for. */
final class Cluster {
    static final int EXECUTOR_CORES = 4;

    enum Kind {
        ROOMY,
        CROWDED,
        AUTOSCALING,
        SPOT
    }

    /** A driver or an executor. */
    static final class Pod {
        final App app;
        final int cores;
        final boolean driver;

        @Nullable
        String node;

        long readyAt;

        Pod(App app, int cores, boolean driver) {
            this.app = app;
            this.cores = cores;
            this.driver = driver;
        }
    }

    final String name;
    final Kind kind;
    final boolean watched;
    final List<App> apps = new ArrayList<>();

    /** The ends of drivers that its watch has yet to tell. */
    final List<Batch> exits = new ArrayList<>();

    /** Until then its drivers cannot reach Kafka. */
    long cutOffUntil;

    private final Random random;
    private final int nodeCores;
    private final int maxNodes;
    private final Map<String, Integer> freeCores = new LinkedHashMap<>();
    private final List<Pod> pending = new ArrayList<>();
    private final List<Long> nodesDueAt = new ArrayList<>();
    private int nodesMade;

    Cluster(String name, Kind kind, boolean watched, int nodes, int nodeCores, Random random) {
        this.name = name;
        this.kind = kind;
        this.watched = watched;
        this.nodeCores = nodeCores;
        this.random = random;
        maxNodes = nodes;
        IntStream.range(0, kind == Kind.AUTOSCALING ? 1 : nodes).forEach(node -> addNode());
    }

    /** So few drivers are let in that an executor always fits beside them, as a platform that knows of deadlocks sees to. */
    boolean admitsAnother() {
        return apps.size() < 2 * maxNodes;
    }

    /** A stream never gives its executor back, so most of the room is kept for others. */
    boolean admitsStream() {
        return apps.stream().filter(app -> app.program instanceof StreamProgram).count() < maxNodes / 2;
    }

    Pod request(App app, int cores, boolean driver) {
        Pod pod = new Pod(app, cores, driver);
        pending.add(pod);
        return pod;
    }

    void release(Pod pod) {
        if (pod.node == null) {
            pending.remove(pod);
        } else {
            freeCores.merge(pod.node, pod.cores, Integer::sum);
        }
    }

    void step(long now) {
        for (Iterator<Long> due = nodesDueAt.iterator(); due.hasNext(); ) {
            if (due.next() <= now) {
                due.remove();
                addNode();
            }
        }
        pending.removeIf(pod -> place(pod, now));
        if (kind == Kind.AUTOSCALING) {
            scale(now);
        } else if (kind == Kind.SPOT && random.nextInt(100) == 0) {
            reclaimNode(now);
        }
        apps.forEach(app -> app.step(now));
        apps.removeIf(App::isGone);
    }

    Capacity snapshot() {
        return new Capacity(
                ClusterManager.KUBERNETES,
                "",
                freeCores.entrySet().stream()
                        .map(node -> new Capacity.Node(
                                node.getKey(), room(nodeCores), room(node.getValue()), List.of(Capacity.ANY_NODE)))
                        .toList(),
                List.of(),
                apps.stream().map(this::watch).toList(),
                List.of());
    }

    private WatchedApp watch(App app) {
        List<WatchedApp.Holding> holdings = app.pods()
                .filter(pod -> pod.node != null)
                .map(pod -> new WatchedApp.Holding(pod.node, room(pod.cores), pod.driver))
                .toList();
        WatchedApp.Wait wait = kind == Kind.AUTOSCALING && !nodesDueAt.isEmpty()
                ? WatchedApp.Wait.SCALING_UP
                : WatchedApp.Wait.REFUSED;
        return new WatchedApp(
                app.id,
                app.info.placement.queue,
                app.id,
                null,
                app.submittedAt,
                0,
                holdings,
                Math.max(0, holdings.size() - 1),
                app.pods()
                        .filter(pod -> pod.node == null)
                        .findFirst()
                        .map(pod -> new WatchedApp.Request(
                                pod.driver, room(pod.cores), Capacity.ANY_NODE, wait, null, null))
                        .orElse(null),
                null);
    }

    private static Amounts room(int cores) {
        return Amounts.of(1000L * cores, 4 * GIB * cores).with(Amounts.PODS, cores);
    }

    private boolean place(Pod pod, long now) {
        if (pod.app.fault == Fault.QUOTA_DEADLOCK && !pod.driver) {
            return false;
        }
        for (Map.Entry<String, Integer> node : freeCores.entrySet()) {
            if (node.getValue() >= pod.cores) {
                node.setValue(node.getValue() - pod.cores);
                pod.node = node.getKey();
                // Now and then a node must pull the image first.
                pod.readyAt = now + (random.nextInt(50) == 0 ? random.nextLong(240_000) : random.nextLong(20_000));
                return true;
            }
        }
        return false;
    }

    private void scale(long now) {
        if (pending.size() > 2 * nodesDueAt.size() && freeCores.size() + nodesDueAt.size() < maxNodes) {
            nodesDueAt.add(now + random.nextLong(60_000, 420_000));
        } else if (pending.isEmpty() && freeCores.size() > 1 && random.nextInt(30) == 0) {
            freeCores.values().remove(nodeCores);
        }
    }

    /** Drivers run on nodes that are not taken away. */
    private void reclaimNode(long now) {
        List<String> spot = new ArrayList<>(freeCores.keySet());
        apps.stream().flatMap(App::pods).filter(pod -> pod.driver).forEach(pod -> spot.remove(pod.node));
        if (spot.size() > 1) {
            String node = spot.get(random.nextInt(spot.size()));
            apps.forEach(app -> app.loseExecutorsOn(node, now));
            freeCores.remove(node);
            nodesDueAt.add(now + random.nextLong(30_000, 300_000));
        }
    }

    private void addNode() {
        freeCores.put("node-" + nodesMade++, nodeCores);
    }
}
