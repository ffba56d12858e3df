package io.embertap.benchmarks;

import io.embertap.benchmarks.load.BrokerProcess;
import io.embertap.harness.Children;
import io.embertap.startup.Ports;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * What a replica costs when three, two and one share the same fleet.
 * The arguments are the number of apps, the seconds to warm up, and those to measure each. It needs Linux.
 */
public final class ReplicaCost {
    private static final int REPLICAS = 3;
    private static final int SCRAPE_SECONDS = 15;
    private static final int SETTLE_SECONDS = 30;

    private record Running(Children.Child child, int port) {}

    private final BrokerProcess broker;
    private final int seconds;
    private final List<Running> replicas = new ArrayList<>();

    private ReplicaCost(BrokerProcess broker, int seconds) {
        this.broker = broker;
        this.seconds = seconds;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Workbench.requireArguments(arguments, 3, "ReplicaCost APPS WARM_UP_SECONDS SECONDS");
        try (Workbench bench = new Workbench()) {
            ReplicaCost cost = new ReplicaCost(bench.broker(), Integer.parseInt(arguments[2]));
            while (cost.replicas.size() < REPLICAS) {
                int port = Ports.free();
                // A standby's cost follows the share that it stands by for, and one replica alone has none.
                cost.replicas.add(new Running(bench.serve(cost.broker, port, "kafka.num.standby.replicas=0"), port));
            }
            try (LiveFleet fleet = new LiveFleet(cost.broker.address(), Integer.parseInt(arguments[0]))) {
                cost.scrapeFor(Integer.parseInt(arguments[1]));
                cost.measure(fleet);
                while (cost.replicas.size() > 1) {
                    Process leaving = cost.replicas.remove(0).child.process();
                    leaving.destroy();
                    leaving.waitFor();
                    cost.scrapeFor(SETTLE_SECONDS);
                    cost.measure(fleet);
                }
            }
        }
    }

    private void measure(LiveFleet fleet) throws IOException, InterruptedException {
        long summaries = -broker.written("embertap.profiles");
        long tasks = -fleet.tasks.get();
        long start = System.nanoTime();
        List<Use> before = uses();
        scrapeFor(seconds);
        List<Use> after = uses();
        double elapsed = Seconds.since(start);
        System.out.printf(
                Locale.ROOT,
                "%d replicas, %,.0f tasks and %.0f summaries a second%n",
                replicas.size(),
                (tasks + fleet.tasks.get()) / elapsed,
                (summaries + broker.written("embertap.profiles")) / elapsed);
        for (int each = 0; each < replicas.size(); each++) {
            String scrape = Scrapes.fetch(replicas.get(each).port);
            System.out.printf(
                    Locale.ROOT,
                    "  %.0f own apps of %.0f: %.3f cores, %.3f of them for compiling and %.3f for reading the lists; a scrape of %.1f MB; lag %.1f s%n",
                    Scrapes.sum(scrape, "embertap_app_running{", ""),
                    Scrapes.sum(scrape, "embertap_apps_running{", ""),
                    (after.get(each).all - before.get(each).all) / elapsed,
                    (after.get(each).compiling - before.get(each).compiling) / elapsed,
                    (after.get(each).reading - before.get(each).reading) / elapsed,
                    scrape.length() / 1e6,
                    Scrapes.value(scrape, "embertap_lag_seconds"));
        }
    }

    private record Use(double all, double compiling, double reading) {}

    private List<Use> uses() throws IOException {
        List<Use> uses = new ArrayList<>();
        for (Running replica : replicas) {
            ProcessUse use = new ProcessUse(replica.child);
            uses.add(
                    new Use(use.cpuSeconds(), use.cpuSecondsOf("C2 CompilerThre"), use.cpuSecondsOf("embertap-fleet")));
        }
        return uses;
    }

    private void scrapeFor(int duration) throws IOException, InterruptedException {
        for (int passed = 0; passed < duration; passed += SCRAPE_SECONDS) {
            Thread.sleep(SCRAPE_SECONDS * 1000L);
            for (Running replica : replicas) {
                Scrapes.secondsWithGzip(replica.port);
            }
        }
    }
}
