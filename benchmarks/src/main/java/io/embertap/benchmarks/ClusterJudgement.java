package io.embertap.benchmarks;

import static java.util.Objects.requireNonNull;

import io.embertap.capacity.Amounts;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.Demand;
import io.embertap.capacity.WatchedApp;
import io.embertap.driver.config.Sizes;
import io.embertap.finding.AffectedApp;
import io.embertap.finding.RuleFaults;
import io.embertap.finding.Verdict;
import io.embertap.protocol.ClusterManager;
import io.embertap.protocol.Placement;
import io.embertap.stall.ClusterHistory;
import io.embertap.stall.ClusterMemory;
import io.embertap.stall.ClusterRule;
import io.embertap.stall.ClusterState;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** All the cluster rules, over a cluster with half as many deadlocked apps as nodes. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
public class ClusterJudgement {
    private static final long NOW = 3_600_000;
    private static final Amounts DRIVER = Amounts.of(1000, 1408 * Sizes.MIB).with(Amounts.PODS, 1);
    private static final Amounts NODE = Amounts.of(16_000, 64 * Sizes.GIB).with(Amounts.PODS, 110);

    @Param({"100", "1000"})
    public int nodes;

    /** With 4, the search for the fewest victims runs out of effort and goes greedy. */
    @Param({"1", "4"})
    public int victims;

    private final List<Demand> apps = new ArrayList<>();
    private final ClusterMemory memory = new ClusterMemory();
    private @Nullable Capacity capacity;

    @Setup
    public void buildCluster() {
        // Other pods leave each node a core short, plus room for its drivers: one more of them than must go.
        int driversPerNode = victims + 1;
        Amounts executor = DRIVER.with(Amounts.CPU, 1000L * victims + 500);
        List<Capacity.Node> machines = IntStream.range(0, nodes)
                .mapToObj(node -> new Capacity.Node(
                        "node-" + node, NODE, NODE.with(Amounts.CPU, 500), List.of(Capacity.ANY_NODE)))
                .toList();
        Placement placement = new Placement();
        placement.manager = ClusterManager.KUBERNETES;
        placement.driverInCluster = true;
        List<WatchedApp> watchedApps = new ArrayList<>();
        for (int app = 0; app < nodes / 2; app++) {
            String id = "app-" + app;
            watchedApps.add(new WatchedApp(
                    id,
                    "jobs",
                    id,
                    null,
                    app,
                    0,
                    List.of(new WatchedApp.Holding("node-" + app / driversPerNode, DRIVER, true)),
                    0,
                    new WatchedApp.Request(false, executor, Capacity.ANY_NODE, WatchedApp.Wait.REFUSED, null, null),
                    null));
            apps.add(new Demand(
                    new AffectedApp(id, id, "prod", Map.of(), List.of()),
                    id,
                    placement,
                    Demand.Presence.HEARD,
                    120_000,
                    130_000,
                    0,
                    4,
                    false,
                    0,
                    new Demand.Signs(0, NOW, NOW, false, true, false, false, false, app, null, 0, 0)));
        }
        capacity = new Capacity(ClusterManager.KUBERNETES, "", machines, List.of(), watchedApps, List.of());

        ClusterRule.judgeAll(at(NOW - 5000), new RuleFaults());
        List<Verdict> verdicts = judge();
        if (verdicts.size() != 1 || requireNonNull(verdicts.get(0).victims()).size() != victims) {
            throw new IllegalStateException("the cluster is not the deadlock that it was built to be");
        }
    }

    @Benchmark
    public List<Verdict> judge() {
        return ClusterRule.judgeAll(at(NOW), new RuleFaults());
    }

    private ClusterState at(long time) {
        return new ClusterState(
                "prod", time, 120_000, apps, List.of(), memory, capacity, time, Long.MIN_VALUE, new ClusterHistory());
    }
}
