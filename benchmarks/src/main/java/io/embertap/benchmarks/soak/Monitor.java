package io.embertap.benchmarks.soak;

import io.embertap.analysis.AnalysisSettings;
import io.embertap.analysis.ClusterMonitor;
import io.embertap.analysis.Outcome;
import io.embertap.analysis.PartitionWatermark;
import io.embertap.analysis.ResultMonitor;
import io.embertap.analysis.RunMonitor;
import io.embertap.analysis.TransactionRunner;
import io.embertap.analysis.store.MemoryStore;
import io.embertap.analysis.store.Store;
import io.embertap.capacity.CapacityPart;
import io.embertap.finding.Finding;
import io.embertap.protocol.Batch;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The service's rules, wired as its topology wires them, with their stores in the heap. */
final class Monitor {
    private static final int PARTITIONS = 3;

    private final AnalysisSettings settings = AnalysisSettings.DEFAULTS;
    private final Consumer<Finding> findings;
    private final List<Store> runStores =
            Stream.<Store>generate(MemoryStore::new).limit(PARTITIONS).toList();
    private final Store clusterStore = new MemoryStore();
    private final ResultMonitor results = new ResultMonitor(runner(new MemoryStore()), settings);

    /** What Kafka holds and the service has yet to read: from drivers and ticks, and between its own stages. */
    private final Deque<Runnable> backlog = new ArrayDeque<>();

    private final Deque<Runnable> internal = new ArrayDeque<>();

    private List<RunMonitor> runs = List.of();
    private ClusterMonitor clusters = new ClusterMonitor(runner(clusterStore), settings, PARTITIONS);
    private boolean running;
    private long recordTime;

    Monitor(Consumer<Finding> findings) {
        this.findings = findings;
    }

    /** A start forgets all that is not stored. */
    void setRunning(boolean up) {
        if (up && !running) {
            runs = runStores.stream()
                    .map(store -> new RunMonitor(runner(store), settings))
                    .toList();
            clusters = new ClusterMonitor(runner(clusterStore), settings, PARTITIONS);
        }
        running = up;
    }

    void send(Batch batch, long now) {
        backlog.add(() -> {
            recordTime = now;
            runsOf(batch.run.runId()).accept(batch, now);
        });
    }

    void watch(Cluster cluster, long now) {
        if (running) {
            CapacityPart part = new CapacityPart(cluster.name, "at" + now, 0, 1, cluster.snapshot());
            backlog.add(() -> clusters.accept(part, now));
            cluster.exits.forEach(exit -> send(exit, now));
            cluster.exits.clear();
        }
    }

    void tick(long now) {
        if (!running) {
            return;
        }
        for (int each = 0; each < PARTITIONS; each++) {
            int partition = each;
            backlog.add(() -> {
                recordTime = now;
                PartitionWatermark flow = runs.get(partition).tick(now);
                runs.get(partition).judgeChanged(now);
                internal.add(() -> clusters.advance(partition, flow));
            });
        }
        while (!backlog.isEmpty() || !internal.isEmpty()) {
            (internal.isEmpty() ? backlog : internal).remove().run();
        }
    }

    private RunMonitor runsOf(String runId) {
        return runs.get(Math.floorMod(runId.hashCode(), PARTITIONS));
    }

    private TransactionRunner runner(Store store) {
        return new TransactionRunner(store, this::publish, fault -> {
            throw fault;
        });
    }

    private void publish(Outcome outcome) {
        if (!outcome.faults.all().isEmpty()) {
            throw outcome.faults.all().get(0);
        }
        long time = recordTime;
        outcome.findings.forEach(findings);
        outcome.demands.forEach(demand -> internal.add(() -> clusters.accept(demand, time)));
        outcome.reports.forEach(report -> internal.add(() -> clusters.accept(report)));
        outcome.samples.forEach(sample -> internal.add(() -> results.accept(sample, time)));
        outcome.comparisons.forEach(
                compared -> internal.add(() -> runsOf(compared.runId()).accept(compared, time)));
    }
}
