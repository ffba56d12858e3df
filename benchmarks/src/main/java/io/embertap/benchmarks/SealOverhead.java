package io.embertap.benchmarks;

import io.embertap.harness.ExampleJob;
import io.embertap.startup.Ports;
import java.io.IOException;

/**
 * Measures what the seal adds to executors' CPU time and to the shuffled bytes. Run it from the project's root. The
 * arguments are Spark's major version, the TPC-H scale and the number of rounds.
 */
public final class SealOverhead {
    private SealOverhead() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Workbench.requireArguments(arguments, 3, "SealOverhead 3|4 SCALE ROUNDS");
        try (Workbench bench = new Workbench()) {
            String tables =
                    Tpch.tables(bench.directory.resolve("tpch"), Double.parseDouble(arguments[1]), Tpch.DECIMAL);
            ExampleJob job = new ExampleJob(bench.project, "SealCost", "overhead", Ports.LOOPBACK + ":" + Ports.free())
                    .sealing()
                    .set("spark.embertap.results.enabled", "false")
                    .set("spark.master", "local[1]")
                    // Joins are planned as at scale 1. A small scale would broadcast nearly all, and leave little to
                    // seal.
                    .set("spark.sql.autoBroadcastJoinThreshold", String.valueOf((long)
                            (10e6 * Double.parseDouble(arguments[1]))))
                    .set("spark.sql.shuffle.partitions", "8")
                    // Two versions of every query must fit, or each round would compile them again.
                    .set("spark.sql.codegen.cache.maxEntries", "2000")
                    .arguments(
                            arguments[2],
                            bench.script("tables", tables),
                            bench.script("tpc-h", Tpch.queries()),
                            bench.script("narrow-shuffle", CheckOverhead.NARROW),
                            bench.script("wide-shuffle", CheckOverhead.WIDE));
            System.out.print(
                    bench.run(job, arguments[0].equals("3") ? bench.project.spark3() : bench.project.spark4()));
        }
    }
}
