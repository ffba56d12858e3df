package io.embertap.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Compares the what-if with real reruns. Each job runs at two sizes, and each size's runs predict the other's. Run it from
 * the project's root, with the number of rounds.
 */
public final class WhatIfError {
    private static final String CLUSTER = "spark.master local-cluster[2,2,1024]\nspark.cores.max %d\n";
    private static final String LOCAL = "spark.master local[%d]\n";
    private static final String SIXTEEN_PARTITIONS =
            "spark.sql.shuffle.partitions 16\nspark.sql.adaptive.enabled false\n";

    private record Case(String job, String settings, int few, int many) {}

    private static final List<Case> CASES = List.of(
            new Case("ranking", LOCAL + SIXTEEN_PARTITIONS, 1, 2),
            new Case("sessions", LOCAL, 1, 2),
            new Case("star-join", LOCAL, 1, 2),
            new Case("enrich", LOCAL + SIXTEEN_PARTITIONS, 2, 4),
            new Case("hot-key", CLUSTER + SIXTEEN_PARTITIONS, 2, 4));

    private WhatIfError() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (arguments.length != 1 || !arguments[0].matches("[1-9]\\d?")) {
            System.err.println("Usage: WhatIfError ROUNDS");
            System.exit(2);
        }
        try (Workbench bench = new Workbench()) {
            TunableRuns runs = new TunableRuns(bench.project, bench.children, bench.directory);
            runs.prepare();
            System.out.println("| Job | Cores | Ran, s | Own error | Predicted, s | Rerun, s | Error |");
            for (Case each : CASES) {
                List<TunableRuns.Run> few = new ArrayList<>();
                List<TunableRuns.Run> many = new ArrayList<>();
                for (int round = 0; round < Integer.parseInt(arguments[0]); round++) {
                    few.add(runs.run(each.job, each.settings.formatted(each.few)));
                    many.add(runs.run(each.job, each.settings.formatted(each.many)));
                }
                compare(each.job, few, each.few, many, each.many);
                compare(each.job, many, each.many, few, each.few);
            }
        }
    }

    private static void compare(
            String job, List<TunableRuns.Run> from, int fromCores, List<TunableRuns.Run> to, int toCores) {
        double predicted = TunableRuns.median(from, run -> predictedMs(run.app(), toCores) / 1e3);
        double real = TunableRuns.median(to, TunableRuns.Run::seconds);
        System.out.printf(
                Locale.ROOT,
                "| %s | %d to %d | %.1f | %.0f%% | %.1f | %.1f | %+.0f%% |%n",
                job,
                fromCores,
                toCores,
                TunableRuns.median(from, TunableRuns.Run::seconds),
                100
                        * TunableRuns.median(
                                from, run -> run.app().at("/whatIf/error").asDouble()),
                predicted,
                real,
                100 * (predicted - real) / real);
    }

    private static long predictedMs(JsonNode app, int cores) {
        return app.at("/whatIf/points")
                .valueStream()
                .filter(point -> point.path("cores").asInt() == cores)
                .findFirst()
                .orElseThrow()
                .path("durationMs")
                .asLong();
    }
}
