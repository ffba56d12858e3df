package io.embertap.benchmarks;

import io.embertap.benchmarks.load.BrokerProcess;
import io.embertap.driver.config.Sizes;
import io.embertap.harness.Children;
import io.embertap.harness.ExampleJob;
import io.embertap.startup.Ports;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;

/**
 * Starts one replica with a 1 GB heap under a running fleet, and then adds an app that floods. The arguments are the number of
 * apps, the seconds that the service's JVM gets to warm up, and those for which each of the two is watched. It needs Linux.
 */
public final class FleetLoad {
    private static final int FLOOD_WARM_UP_SECONDS = 25;
    private static final int COST_SECONDS = 20;
    private static final int PARTITIONS = 12;
    private static final double CAUGHT_UP_SECONDS = 2;
    private static final long CLUE_EVERY_MS = 370;
    private static final long SCRAPE_PAUSE_MS = 150;
    private static final double CLUE_PATIENCE_SECONDS = 30;
    private static final String FLOOD_TASKS_PER_SECOND = "80000";

    /** Searching a whole scrape for each clue would take a third of a core from what is being measured. */
    private static final List<String> WATCHED = List.of(
            "embertap_lag_seconds",
            "embertap_heap_used_bytes",
            "embertap_finding_firing",
            "embertap_app_input_bytes_total");

    private final LiveFleet fleet;
    private final int port;

    private FleetLoad(LiveFleet fleet, int port) {
        this.fleet = fleet;
        this.port = port;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException, ExecutionException {
        Workbench.requireArguments(arguments, 3, "FleetLoad APPS WARM_UP_SECONDS SECONDS");
        int seconds = Integer.parseInt(arguments[2]);
        try (Workbench bench = new Workbench()) {
            BrokerProcess broker = bench.broker();
            int port = Ports.free();
            broker.createTopic("embertap.events", PARTITIONS);
            try (LiveFleet fleet = new LiveFleet(broker.address(), Integer.parseInt(arguments[0]))) {
                long start = System.nanoTime();
                Children.Child service = bench.serve(broker, port);
                FleetLoad load = new FleetLoad(fleet, port);
                System.out.println("The fleet alone");
                fleet.plantClues(CLUE_EVERY_MS);
                long behindUntil = load.warmUp(Integer.parseInt(arguments[1]));
                System.out.printf(
                        Locale.ROOT, "  caught up for good %.0f s after its start%n", (behindUntil - start) / 1e9);
                List<Double> compressed = new ArrayList<>();
                while (compressed.size() < 20) {
                    compressed.add(Scrapes.secondsWithGzip(port));
                    Thread.sleep(300);
                }
                Seconds.print("a scrape with gzip", compressed);
                printCosts(service, broker);
                load.watch(seconds);
                ExampleJob flood = new ExampleJob(bench.project, "Flood", "flood", broker.address())
                        .unset("spark.extraListeners")
                        .set("spark.log.level", "WARN")
                        .arguments(FLOOD_TASKS_PER_SECOND);
                bench.children
                        .start("flood", flood.submit(bench.project.spark4(), bench.directory))
                        .awaitOutput("flooding");
                System.out.println("With an app that ends " + FLOOD_TASKS_PER_SECOND + " tasks a second");
                load.warmUp(FLOOD_WARM_UP_SECONDS);
                load.watch(seconds);
                System.out.printf(
                        Locale.ROOT,
                        "  its listener dropped %,.0f events%n",
                        Scrapes.value(Scrapes.fetch(port), "embertap_app_dropped_events_total{app_id=\"local-"));
                System.out.println("The most resident memory: " + new ProcessUse(service).peakResident());
            }
        }
    }

    /** With no scrapes, since those that watch for evidence come a hundred times as often as Prometheus'. */
    private static void printCosts(Children.Child service, BrokerProcess broker)
            throws IOException, InterruptedException {
        ProcessUse use = new ProcessUse(service);
        double all = -use.cpuSeconds();
        double reading = -use.cpuSecondsOf("embertap-fleet");
        double bytes = -broker.storedBytes("embertap.");
        Thread.sleep(COST_SECONDS * 1000L);
        System.out.printf(
                Locale.ROOT,
                "  unscraped: %.2f cores, %.3f of them for reading summaries; %.1f MB a second of growth in Kafka%n",
                (all + use.cpuSeconds()) / COST_SECONDS,
                (reading + use.cpuSecondsOf("embertap-fleet")) / COST_SECONDS,
                (bytes + broker.storedBytes("embertap.")) / 1e6 / COST_SECONDS);
    }

    /** Returns when the replica was first seen to have caught up, without falling behind again. */
    private long warmUp(int seconds) throws IOException, InterruptedException {
        List<Double> lags = new ArrayList<>();
        long start = System.nanoTime();
        long caughtUpAt = start;
        boolean behind = true;
        while (Seconds.since(start) < seconds) {
            Thread.sleep(3000);
            double lag = Scrapes.value(Scrapes.fetch(port), "embertap_lag_seconds");
            lags.add(lag);
            caughtUpAt = behind || lag > CAUGHT_UP_SECONDS ? System.nanoTime() : caughtUpAt;
            behind = lag > CAUGHT_UP_SECONDS;
        }
        lags.removeIf(lag -> lag.isNaN());
        Seconds.print("lag while warming up", lags);
        return caughtUpAt;
    }

    private void watch(int seconds) throws IOException, InterruptedException {
        List<Double> lags = new ArrayList<>();
        List<Double> scrapes = new ArrayList<>();
        List<Double> heaps = new ArrayList<>();
        Map<String, List<Double>> delays = new TreeMap<>();
        long start = System.nanoTime();
        fleet.clues.clear();
        long tasksBefore = fleet.tasks.get();
        String first = Scrapes.fetch(port);
        String latest = first;
        while (Seconds.since(start) < seconds) {
            Thread.sleep(SCRAPE_PAUSE_MS);
            long asked = System.nanoTime();
            latest = Scrapes.fetch(port);
            scrapes.add(Seconds.since(asked));
            String watched = Scrapes.only(latest, WATCHED);
            lags.add(Scrapes.value(watched, "embertap_lag_seconds"));
            heaps.add(Scrapes.value(watched, "embertap_heap_used_bytes") / Sizes.MIB);
            for (Iterator<LiveFleet.Clue> each = fleet.clues.iterator(); each.hasNext(); ) {
                LiveFleet.Clue clue = each.next();
                double delay = Seconds.since(clue.happenedAtNanos());
                if (clue.shownBy().test(watched) || delay > CLUE_PATIENCE_SECONDS) {
                    delays.computeIfAbsent(clue.kind(), kind -> new ArrayList<>())
                            .add(delay);
                    each.remove();
                }
            }
        }
        double elapsed = Seconds.since(start);
        System.out.printf(
                Locale.ROOT,
                "  %,.0f batches and %,.0f of the fleet's tasks a second, on %.2f cores; heap in use from %.0f to %.0f MB%n",
                rise(first, latest, "embertap_batches_total") / elapsed,
                (fleet.tasks.get() - tasksBefore) / elapsed,
                rise(first, latest, "embertap_cpu_seconds_total") / elapsed,
                Collections.min(heaps),
                Collections.max(heaps));
        System.out.printf(
                Locale.ROOT,
                "  %,.0f shuffle reads verified so far%n",
                Scrapes.sum(latest, "embertap_app_shuffle_checks_total", "outcome=\"verified\""));
        Seconds.print("lag, first third", lags.subList(0, lags.size() / 3));
        Seconds.print("lag, last third", lags.subList(2 * lags.size() / 3, lags.size()));
        Seconds.print(
                "a scrape of "
                        + latest.lines().filter(line -> !line.startsWith("#")).count() + " series",
                scrapes);
        delays.forEach((kind, measured) -> Seconds.print("from " + kind, measured));
        Seconds.print(
                "from any evidence",
                delays.values().stream().flatMap(List::stream).toList());
    }

    private static double rise(String first, String latest, String series) {
        return Scrapes.value(latest, series) - Scrapes.value(first, series);
    }
}
