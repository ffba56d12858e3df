package io.embertap.benchmarks;

import io.embertap.harness.ExampleJob;
import io.embertap.startup.Ports;
import java.io.IOException;

/**
 * Measures what the shuffle and result checks together add to executors' CPU time. Run it from the project's root. The
 * arguments are Spark's major version, the TPC-H scale and the number of rounds.
 */
public final class CheckOverhead {
    static final String NARROW =
            "/* write */ SELECT /*+ REPARTITION(16, id) */ id, id % 1000 AS k FROM range(0, 10000000, 1, 4);\n";
    static final String WIDE = "/* write */ SELECT /*+ REPARTITION(16, l_orderkey) */ * FROM lineitem;\n";

    private CheckOverhead() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Workbench.requireArguments(arguments, 3, "CheckOverhead 3|4 SCALE ROUNDS");
        try (Workbench bench = new Workbench()) {
            String tables =
                    Tpch.tables(bench.directory.resolve("tpch"), Double.parseDouble(arguments[1]), Tpch.DECIMAL);
            // No broker listens there. Only the driver would talk to one, so executors do the same work.
            ExampleJob job = new ExampleJob(bench.project, "CheckCost", "overhead", Ports.LOOPBACK + ":" + Ports.free())
                    .checkingShuffles()
                    .checkingResults()
                    .set("spark.master", "local[1]")
                    .arguments(
                            arguments[2],
                            bench.script("tables", tables),
                            bench.script("narrow-shuffle", NARROW),
                            bench.script("wide-shuffle", WIDE),
                            bench.script("tpc-h", Tpch.queries()));
            System.out.print(
                    bench.run(job, arguments[0].equals("3") ? bench.project.spark3() : bench.project.spark4()));
        }
    }
}
