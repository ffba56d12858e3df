package io.embertap.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Measures what advice is worth. Each job is run, the output of {@code profile --format conf} is appended to its
 * settings, and it is run again. Run it from the project's root, with the number of rounds and any jobs' names.
 */
public final class AdviceGain {
    private final List<Double> timeGains = new ArrayList<>();
    private final List<Double> coreGains = new ArrayList<>();

    private AdviceGain() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (arguments.length == 0 || !arguments[0].matches("[1-9]\\d?")) {
            System.err.println("Usage: AdviceGain ROUNDS [JOB...]");
            System.exit(2);
        }
        AdviceGain gains = new AdviceGain();
        try (Workbench bench = new Workbench()) {
            TunableRuns runs = new TunableRuns(bench.project, bench.children, bench.directory);
            runs.prepare();
            System.out.println("| Fault | Advice | Seconds | Time gain | Core-second gain | Result | Second pass |");
            for (Mistuned each : Mistuned.ALL) {
                if (arguments.length == 1 || List.of(arguments).contains(each.job())) {
                    gains.measure(runs, each, Integer.parseInt(arguments[0]));
                }
            }
        }
        System.out.printf(
                Locale.ROOT,
                "Geometric mean: %.2f in time, %.2f in core-seconds%n",
                geometricMean(gains.timeGains),
                geometricMean(gains.coreGains));
    }

    private void measure(TunableRuns runs, Mistuned job, int rounds) throws IOException, InterruptedException {
        List<TunableRuns.Run> before = new ArrayList<>(List.of(runs.run(job.job(), job.settings())));
        List<TunableRuns.Run> after = new ArrayList<>();
        TunableRuns.Run first = before.get(0);
        if (first.app().path("recommendations").isEmpty()) {
            System.out.printf(
                    Locale.ROOT,
                    "| %s | none | %.0f | | | %s | |%n",
                    job.fault(),
                    first.seconds(),
                    first.result() == null ? "failed" : "");
            return;
        }
        after.add(runs.run(job.job(), job.settings() + first.advice()));
        // The two take turns, so that a slow spell of the machine falls on both.
        for (int round = 1; round < rounds && first.result() != null; round++) {
            before.add(runs.run(job.job(), job.settings()));
            after.add(runs.run(job.job(), job.settings() + first.advice()));
        }
        JsonNode tuned = after.get(0).app();
        List<String> reversed = Mistuned.reversals(first.app(), tuned);
        System.out.printf(
                "| %s | %s | %s | %s |%n",
                job.fault(),
                adviceOn(first.app()),
                first.result() == null ? afterFailure(after.get(0)) : compare(before, after),
                reversed.isEmpty() ? adviceOn(tuned) : "REVERSES " + reversed);
    }

    private static String afterFailure(TunableRuns.Run tuned) {
        return String.format(
                Locale.ROOT,
                "failed, %.0f | | | %s",
                tuned.seconds(),
                tuned.result() == null ? "STILL FAILS" : "finishes");
    }

    private String compare(List<TunableRuns.Run> before, List<TunableRuns.Run> after) {
        double was = TunableRuns.median(before, TunableRuns.Run::seconds);
        double now = TunableRuns.median(after, TunableRuns.Run::seconds);
        double coreGain = TunableRuns.median(before, TunableRuns.Run::coreSeconds)
                / TunableRuns.median(after, TunableRuns.Run::coreSeconds);
        timeGains.add(was / now);
        coreGains.add(coreGain);
        boolean same = Stream.concat(before.stream(), after.stream())
                .allMatch(run -> Objects.equals(run.result(), before.get(0).result()));
        return String.format(
                Locale.ROOT, "%.0f, %.0f | %.2f | %.2f | %s", was, now, was / now, coreGain, same ? "same" : "DIFFERS");
    }

    private static String adviceOn(JsonNode app) {
        String settings = app.path("recommendations")
                .valueStream()
                .map(advice -> advice.path("property").asText() + "="
                        + advice.path("recommended").asText())
                .collect(Collectors.joining(" "));
        return settings.isEmpty() ? "none" : settings;
    }

    private static double geometricMean(List<Double> gains) {
        return Math.exp(gains.stream().mapToDouble(Math::log).average().orElse(0));
    }
}
