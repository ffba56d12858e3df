package io.embertap.benchmarks;

import io.embertap.harness.ExampleJob;
import io.embertap.startup.Ports;
import java.io.IOException;

/**
 * Measures what sampling for flame graphs adds to the CPU time of a real executor with two cores. Run it from the
 * project's root. The arguments are the TPC-H scale and the number of rounds.
 */
public final class SamplingOverhead {
    private static final String SCAN =
            "SELECT max(sha2(concat(l_comment, n), 256)) FROM lineitem CROSS JOIN (SELECT id AS n FROM range(8));\n";

    private SamplingOverhead() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Workbench.requireArguments(arguments, 2, "SamplingOverhead SCALE ROUNDS");
        try (Workbench bench = new Workbench()) {
            String tables =
                    Tpch.tables(bench.directory.resolve("tpch"), Double.parseDouble(arguments[0]), Tpch.DECIMAL);
            // No broker listens there. Only the driver would talk to one, so the executor does the same work.
            ExampleJob job = new ExampleJob(
                            bench.project, "SamplingCost", "sampling", Ports.LOOPBACK + ":" + Ports.free())
                    .set("spark.master", "local-cluster[1,2,4096]")
                    .set("spark.executor.memory", "4g")
                    .unset("spark.executor.extraJavaOptions")
                    .set("spark.plugins", "io.embertap.examples.SamplingCost$Switch")
                    .set("spark.embertap.flame.enabled", "true")
                    .set("spark.sql.shuffle.partitions", "4")
                    .arguments(
                            arguments[1],
                            bench.script("tables", tables),
                            bench.script("hashing", SCAN),
                            bench.script("shuffle", CheckOverhead.NARROW),
                            bench.script("tpc-h", Tpch.queries()));
            System.out.print(bench.run(job, bench.project.spark4()));
        }
    }
}
