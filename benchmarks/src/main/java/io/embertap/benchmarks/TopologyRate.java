package io.embertap.benchmarks;

import io.embertap.benchmarks.load.BrokerProcess;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.ExecutionException;

/** Compares the service's tasks per CPU-second with those of a minimal topology. The argument is the number of rounds. */
public final class TopologyRate {
    private static final int WARM_UP_ROUNDS = 4;
    private static final FullTopology.Work BATCHED = new FullTopology.Work(50, 40, 1000, 500, 500);
    private static final FullTopology.Work ONE_BY_ONE = new FullTopology.Work(50, 4, 1000, 1, 1);

    private interface Round {
        double cpuSeconds(FullTopology.Work work) throws InterruptedException;
    }

    private TopologyRate() {}

    public static void main(String[] arguments) throws IOException, InterruptedException, ExecutionException {
        Workbench.requireArguments(arguments, 1, "TopologyRate ROUNDS");
        int rounds = Integer.parseInt(arguments[0]);
        try (Workbench bench = new Workbench()) {
            BrokerProcess broker = bench.broker();
            double full;
            try (FullTopology topology = new FullTopology(bench, broker)) {
                full = rate("the service", topology::cpuSeconds, BATCHED, rounds);
            }
            try (MinimalTopology topology = new MinimalTopology(bench, broker)) {
                double minimal = rate("a record per task", topology::cpuSeconds, ONE_BY_ONE, rounds);
                System.out.printf(Locale.ROOT, "%.1f times more%n", full / minimal);
            }
        }
    }

    private static double rate(String name, Round round, FullTopology.Work work, int rounds)
            throws InterruptedException {
        double[] rates = new double[rounds];
        for (int number = -WARM_UP_ROUNDS; number < rounds; number++) {
            rates[Math.max(0, number)] = work.tasks() / round.cpuSeconds(work);
        }
        Arrays.sort(rates);
        System.out.printf(
                Locale.ROOT,
                "%s: median %,.0f tasks per CPU-second, from %,.0f to %,.0f%n",
                name,
                rates[rounds / 2],
                rates[0],
                rates[rounds - 1]);
        return rates[rounds / 2];
    }
}
