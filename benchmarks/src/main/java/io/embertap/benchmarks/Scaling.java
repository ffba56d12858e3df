package io.embertap.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.analysis.AnalysisSettings;
import io.embertap.api.AppSummary;
import io.embertap.api.Json;
import io.embertap.benchmarks.FullTopology.Work;
import io.embertap.benchmarks.load.BrokerProcess;
import io.embertap.cost.Prices;
import io.embertap.fleet.Fleet;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;

/**
 * Measures what ten times the apps, stages or tasks cost the service, and the state of a very long app. The argument is
 * the number of rounds.
 */
public final class Scaling {
    /** The default of {@code list.max}. */
    private static final int LISTED = 50_000;

    private static final String CHANGELOG = "embertap.service-runs-v1-changelog";
    private static final long MONTH_MS = Duration.ofDays(30).toMillis();
    private static final int TASKS_PER_SHORT_STAGE = 10;
    // The first runs of a kind pay for the compiler.
    private static final int WARM_UP_ROUNDS = 3;

    private final FullTopology topology;
    private final BrokerProcess broker;
    private final int rounds;

    private Scaling(FullTopology topology, BrokerProcess broker, int rounds) {
        this.topology = topology;
        this.broker = broker;
        this.rounds = rounds;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Workbench.requireArguments(arguments, 1, "Scaling ROUNDS");
        int rounds = Integer.parseInt(arguments[0]);
        try (Workbench bench = new Workbench()) {
            BrokerProcess broker = bench.broker();
            try (FullTopology topology = new FullTopology(bench, broker)) {
                for (int stages : List.of(10_000, 100_000)) {
                    printState(topology, broker, stages);
                }
                printListedSize(topology.anySummary());
                Scaling scaling = new Scaling(topology, broker, rounds);
                scaling.warmUp(apps(200)).compare("apps, from 200", apps(200));
                // In the smaller backlog, several of an app's batches share a commit and so write their rows once.
                scaling.compare("apps, from 500", apps(500));
                // Both sizes are past the number of stages that are kept.
                IntFunction<Work> stages = scale -> new Work(2, 2000 * scale, TASKS_PER_SHORT_STAGE, 50, 500);
                scaling.warmUp(stages).compare("stages", stages);
                IntFunction<Work> tasks = scale -> new Work(10, 4, 5000 * scale, 500, 500);
                scaling.warmUp(tasks).compare("tasks", tasks);
            }
        }
    }

    private static IntFunction<Work> apps(int count) {
        return scale -> new Work(count * scale, 4, 200, 100, 500);
    }

    private Scaling warmUp(IntFunction<Work> atScale) throws InterruptedException {
        for (int round = 0; round < WARM_UP_ROUNDS; round++) {
            topology.cpuSeconds(atScale.apply(10));
        }
        return this;
    }

    private void compare(String what, IntFunction<Work> atScale) throws InterruptedException {
        double[] seconds = new double[2];
        double[] rows = new double[2];
        for (int round = 0; round < rounds; round++) {
            for (int size = 0; size < 2; size++) {
                long before = broker.written(CHANGELOG);
                seconds[size] += topology.cpuSeconds(atScale.apply(size == 0 ? 1 : 10)) / rounds;
                rows[size] += broker.written(CHANGELOG) - before;
            }
        }
        System.out.printf(
                Locale.ROOT,
                "ten times the %s: %.2f CPU seconds become %.2f, %.1f times, for %.1f times the rows written%n",
                what,
                seconds[0],
                seconds[1],
                seconds[1] / seconds[0],
                rows[1] / rows[0]);
    }

    private static void printListedSize(AppSummary summary) throws IOException {
        byte[] record = Json.record(summary);
        Fleet fleet = new Fleet(LISTED, Prices.NONE, AnalysisSettings.DEFAULTS.tuning());
        long before = liveHeap();
        for (int copy = 0; copy < LISTED; copy++) {
            String runId = summary.runId() + copy;
            fleet.apps()
                    .set(
                            runId,
                            Json.readRecord(
                                    new String(record, UTF_8)
                                            .replace(summary.runId(), runId)
                                            .getBytes(UTF_8),
                                    AppSummary.class));
        }
        long bytes = liveHeap() - before;
        System.out.printf(
                Locale.ROOT,
                "a listed run: %,d bytes of heap%n",
                bytes / fleet.apps().all(any -> true).size());
    }

    private static long liveHeap() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    /** The changelog's latest value of each key is what the store holds. */
    private static void printState(FullTopology topology, BrokerProcess broker, int stages)
            throws InterruptedException {
        int stagesPerBatch = 5;
        topology.cpuSeconds(new Work(
                1,
                stages,
                TASKS_PER_SHORT_STAGE,
                stagesPerBatch * TASKS_PER_SHORT_STAGE,
                MONTH_MS / 100_000 * stagesPerBatch));
        Map<String, Integer> sizes = new HashMap<>();
        broker.read(CHANGELOG, row -> {
            if (row.key().contains(topology.latestGroup())) {
                sizes.compute(
                        row.key(), (key, before) -> row.value() == null ? null : key.length() + row.value().length);
            }
        });
        System.out.printf(
                Locale.ROOT,
                "%,d stages in %d days: %,d rows of %.2f MB%n",
                stages,
                30L * stages / 100_000,
                sizes.size(),
                sizes.values().stream().mapToLong(Integer::longValue).sum() / 1e6);
    }
}
