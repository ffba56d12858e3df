package io.embertap.benchmarks.soak;

import io.embertap.driver.app.CheckStates;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs so many healthy apps, with faults among them. The arguments are their number, a seed, and the logs that shape them. */
public final class Soak {
    static final long STEP_MS = 5000;

    /** How long a fault lasts before somebody stops its run. It outlasts an outage and the wait for a page. */
    static final long FAULT_MS = 40 * 60_000;

    private static final long MAX_RUN_MS = 60 * 60_000;
    private static final List<Fault> FAULTS = List.of(Fault.values());
    private static final int RUNS_PER_FAULT = 25;
    private static final int STEPS_BETWEEN_CUTS = 6000;
    private static final Shape.Job WITH_SHUFFLE =
            new Shape.Job(0, List.of(new Shape.Stage(8, 30_000), new Shape.Stage(8, 30_000)));

    private final Random random;
    private final List<Shape> shapes;
    private final Score score = new Score();
    private final Monitor monitor = new Monitor(score::note);
    private final Kafka kafka;
    private final List<Cluster> fleet = new ArrayList<>();

    /** Those that are made for one fault each. */
    private final List<Cluster> stages = new ArrayList<>();

    private long now = Instant.parse("2030-01-01T00:00:00Z").toEpochMilli();
    private int apps;
    private int healthy;
    private int faults;
    private int cuts;

    public Soak(long seed, String logs) {
        random = new Random(seed);
        shapes = Shape.read(logs);
        kafka = new Kafka(monitor, random);
        for (Cluster.Kind kind : Cluster.Kind.values()) {
            for (boolean watched : List.of(false, true)) {
                int nodes = kind == Cluster.Kind.ROOMY ? 60 : kind == Cluster.Kind.CROWDED ? 3 : 8;
                fleet.add(new Cluster(
                        kind.name().toLowerCase(Locale.ROOT) + (watched ? "-watched" : ""),
                        kind,
                        watched,
                        nodes,
                        10,
                        random));
            }
        }
    }

    public static void main(String[] arguments) {
        if (arguments.length != 3) {
            System.err.println("Usage: Soak RUNS SEED LOGS");
            System.exit(2);
        }
        Soak soak = new Soak(Long.parseLong(arguments[1]), arguments[2]);
        long start = soak.now;
        Score score = soak.run(Integer.parseInt(arguments[0]));
        System.out.printf(
                "%d healthy runs of %d shapes in %d hours. Outages: %d of Kafka, %d of the service and %d of a cluster's route%n%s",
                soak.healthy,
                soak.shapes.size(),
                Duration.ofMillis(soak.now - start).toHours(),
                soak.kafka.brokerOutages,
                soak.kafka.serviceOutages,
                soak.cuts,
                score.report());
    }

    public Score run(int runs) {
        while (healthy < runs) {
            for (Cluster cluster : fleet) {
                if (random.nextInt(30) == 0 && cluster.admitsAnother()) {
                    submitHealthy(cluster);
                } else if (random.nextInt(STEPS_BETWEEN_CUTS) == 0) {
                    cuts++;
                    cluster.cutOffUntil = now + random.nextLong(10_000, 300_000);
                }
            }
            if (faults < healthy / RUNS_PER_FAULT) {
                plant(FAULTS.get(faults++ % FAULTS.size()));
            }
            step();
        }
        for (long end = now + MAX_RUN_MS + FAULT_MS; now < end; ) {
            step();
        }
        return score;
    }

    private void step() {
        monitor.tick(now + STEP_MS / 2);
        now += STEP_MS;
        kafka.step(now);
        for (Cluster cluster : Stream.concat(fleet.stream(), stages.stream()).toList()) {
            cluster.step(now);
            if (cluster.watched) {
                monitor.watch(cluster, now);
            }
        }
        stages.removeIf(cluster -> cluster.apps.isEmpty());
        monitor.tick(now);
    }

    private void submitHealthy(Cluster cluster) {
        healthy++;
        int workload = random.nextInt(20 * shapes.size());
        int kind = random.nextInt(10);
        boolean stream = kind == 0 && cluster.admitsStream();
        boolean notebook = kind == 1 || kind == 2;
        App app = submit(
                cluster,
                stream
                        ? new StreamProgram(random.nextLong(600_000, 3_000_000), random)
                        : new BatchProgram(shapes.get(workload % shapes.size()).vary(random), notebook, random),
                null);
        app.info.workload = "workload-" + workload;
        app.info.shuffleCheck = random.nextInt(3) == 0 ? CheckStates.ON : app.info.shuffleCheck;
        app.maxExecutors = stream ? 1 : 1 + random.nextInt(4);
        app.dynamic = notebook || (!stream && random.nextBoolean());
        app.endsSilently = notebook && random.nextBoolean();
        app.deadline = now + (random.nextInt(30) == 0 ? random.nextLong(300_000) : MAX_RUN_MS);
    }

    private void plant(Fault fault) {
        boolean watched = random.nextBoolean();
        Cluster roomy = fleet.get(watched || fault == Fault.DRIVER_TOO_BIG || fault == Fault.EXECUTOR_TOO_BIG ? 1 : 0);
        switch (fault) {
            case DEADLOCK -> plant(fault, stage(watched, 1, 5), 2);
            case QUOTA_DEADLOCK -> {
                String namespace = "capped-" + faults;
                plant(fault, fleet.get(0), 2).forEach(app -> app.info.placement.queue = namespace);
            }
            case DEAD_CLUSTER -> plant(fault, stage(false, 4, 10), 4).forEach(app -> app.diesAt = now + 600_000);
            case LATE_RUN ->
                plant(fault, roomy, 1).forEach(app -> {
                    app.info.due =
                            Instant.ofEpochMilli(now + 1_200_000).toString().substring(11, 16);
                });
            case CHANGED_RESULT -> {
                App earlier = submit(
                        roomy, new BatchProgram(new Shape(List.of(WITH_SHUFFLE, WITH_SHUFFLE)), false, random), null);
                plant(fault, roomy, 1).forEach(app -> app.info.workload = earlier.info.workload);
            }
            default -> plant(fault, roomy, 1);
        }
    }

    private List<App> plant(Fault fault, Cluster cluster, int runs) {
        boolean endless = fault == Fault.DEAD_CLUSTER || fault == Fault.LATE_RUN || fault == Fault.KILLED_DRIVER;
        Shape shape = new Shape(
                endless
                        ? List.of(new Shape.Job(0, List.of(new Shape.Stage(400, 60_000))))
                        : Collections.nCopies(3, WITH_SHUFFLE));
        return Stream.generate(() -> {
                    App app = submit(
                            cluster,
                            fault.isOfStream()
                                    ? new StreamProgram(FAULT_MS, random)
                                    : new BatchProgram(shape, false, random),
                            fault);
                    app.info.shuffleCheck = CheckStates.ON;
                    app.deadline = now + (fault.isOfStream() ? MAX_RUN_MS : FAULT_MS);
                    score.plant(app, fault);
                    return app;
                })
                .limit(runs)
                .toList();
    }

    private Cluster stage(boolean watched, int nodes, int cores) {
        Cluster cluster = new Cluster("small-" + faults, Cluster.Kind.ROOMY, watched, nodes, cores, random);
        stages.add(cluster);
        return cluster;
    }

    private App submit(Cluster cluster, Program program, @Nullable Fault fault) {
        App app = new App("app-" + apps++, cluster, kafka, program, fault, random, now);
        app.info.workload = app.id;
        app.info.placement.queue = "team-" + random.nextInt(3);
        app.deadline = now + MAX_RUN_MS;
        return app;
    }
}
