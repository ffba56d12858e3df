package io.embertap.benchmarks;

import io.embertap.benchmarks.load.BrokerProcess;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.ExecutionException;

/** Compares the service's tasks per CPU-second with those of a minimal topology. The argument is the number of rounds. */
public final class TopologyRate {
    private static final int WARM_UP_ROUNDS = 6;
    private static final FullTopology.Work BATCHED = new FullTopology.Work(50, 40, 1000, 500, 500);
    private static final FullTopology.Work ONE_BY_ONE = new FullTopology.Work(50, 2, 1000, 1, 1);

    private TopologyRate() {}

    public static void main(String[] arguments) throws IOException, InterruptedException, ExecutionException {
        Workbench.requireArguments(arguments, 1, "TopologyRate ROUNDS");
        int rounds = Integer.parseInt(arguments[0]);
        try (Workbench bench = new Workbench()) {
            BrokerProcess broker = bench.broker();
            double[][] rates = new double[3][rounds];
            try (FullTopology full = new FullTopology(bench, broker);
                    MinimalTopology minimal = new MinimalTopology(bench, broker)) {
                for (int number = -WARM_UP_ROUNDS; number < rounds; number++) {
                    // In turns, since a shared machine's speed drifts.
                    int round = Math.max(0, number);
                    rates[0][round] = BATCHED.tasks() / full.cpuSeconds(BATCHED);
                    rates[1][round] = ONE_BY_ONE.tasks() / minimal.cpuSeconds(ONE_BY_ONE);
                    rates[2][round] = rates[0][round] / rates[1][round];
                }
            }
            print("the service's tasks per CPU-second", rates[0]);
            print("those of a record per task", rates[1]);
            print("times more", rates[2]);
        }
    }

    private static void print(String name, double[] values) {
        Arrays.sort(values);
        System.out.printf(
                Locale.ROOT,
                "%s: median %,.1f, from %,.1f to %,.1f%n",
                name,
                values[values.length / 2],
                values[0],
                values[values.length - 1]);
    }
}
