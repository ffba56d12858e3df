package io.embertap.benchmarks;

import io.embertap.benchmarks.load.Publisher;
import io.embertap.benchmarks.load.SyntheticApp;
import io.embertap.protocol.RunKey;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Synthetic apps that run in real time. A tenth end 100 tasks a second, four tenths 2.5, and the others only send
 * heartbeats, until one of them is asked for a piece of evidence. A quarter of those that work check their shuffles.
 */
final class LiveFleet implements AutoCloseable {
    private static final long LISTENER_PAUSE_MS = 500;

    /** The longest that a listener holds an event back: in its inbox, and then until its next batch. */
    private static final long HELD_BACK_MS = 50 + LISTENER_PAUSE_MS;

    private static final long STARVED_MS = 130_000;
    private static final long SHOWN_FOR_SECONDS = 8;

    /** Evidence that was sent, and how to tell that a scrape shows it. */
    record Clue(String kind, long happenedAtNanos, Predicate<String> shownBy) {}

    private record Driven(SyntheticApp app, Future<?> batches) {}

    final Queue<Clue> clues = new ConcurrentLinkedQueue<>();
    final AtomicLong tasks = new AtomicLong();

    private final ScheduledExecutorService drivers = Executors.newSingleThreadScheduledExecutor();
    private final Random random = new Random(1);
    private final Deque<Driven> quiet = new ConcurrentLinkedDeque<>();
    private final Publisher publisher;
    private int appsMade;
    private int cluesMade;

    LiveFleet(String servers, int apps) {
        // Real drivers compress on their own machines. Here fewer, larger requests leave the cores to the service.
        publisher = new Publisher(servers, "embertap.events", Map.of("linger.ms", 40));
        for (int number = 0; number < apps; number++) {
            UnaryOperator<SyntheticApp> setUp = number / 10 % 4 == 0 ? SyntheticApp::checkingShuffles : app -> app;
            if (number % 10 == 0) {
                drive(setUp.apply(newApp(50, about(2000))), LISTENER_PAUSE_MS, 50);
            } else if (number % 10 < 5) {
                drive(setUp.apply(newApp(4, about(200))), 2000, 5);
            } else {
                addQuietApp();
            }
        }
    }

    /** From now on, sends a task end, a damaged shuffle or a deadlock every so often. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void plantClues(long everyMs) {
        every(everyMs, () -> {
            cluesMade++;
            switch (cluesMade % 3) {
                case 0 -> endTask(spendQuietApp());
                case 1 -> damageShuffle(spendQuietApp());
                default -> deadlock("stuck-" + cluesMade);
            }
        });
    }

    /** With stages of one size, every app would end each of them in the same second. */
    private int about(int tasks) {
        return random.nextInt(tasks / 2, tasks * 3 / 2);
    }

    private SyntheticApp newApp(int executors, int tasksPerStage) {
        int number = appsMade++;
        RunKey run = RunKey.of("cluster-" + number % 7, "app-" + number, null, System.currentTimeMillis());
        return new SyntheticApp(run, number, executors, tasksPerStage);
    }

    private void addQuietApp() {
        quiet.add(drive(newApp(2, 200), SyntheticApp.HEARTBEAT_MS, 0));
    }

    /** Each serves once and then makes way for a new one, so that a small fleet does not run out of them. */
    private SyntheticApp spendQuietApp() {
        Driven spent = quiet.remove();
        later(() -> {
            spent.batches.cancel(false);
            publisher.send(spent.app.end());
            addQuietApp();
        });
        return spent.app;
    }

    private Driven drive(SyntheticApp app, long periodMs, int tasksPerBatch) {
        AtomicLong sinceBeat = new AtomicLong(SyntheticApp.HEARTBEAT_MS);
        Future<?> batches = every(periodMs, () -> {
            app.pass(periodMs).work(tasksPerBatch);
            tasks.addAndGet(tasksPerBatch);
            if (sinceBeat.addAndGet(periodMs) >= SyntheticApp.HEARTBEAT_MS) {
                sinceBeat.set(0);
                app.beat();
            }
            publisher.send(app);
        });
        return new Driven(app, batches);
    }

    private void endTask(SyntheticApp app) {
        String series = "embertap_app_input_bytes_total{app_id=\"" + app.run.appId + "\"";
        clues.add(new Clue("a task's end", heldBack(), scrape -> Scrapes.value(scrape, series) > 0));
        publisher.send(app.work(1));
    }

    private void damageShuffle(SyntheticApp app) {
        String series = "embertap_finding_firing{app_ids=\"" + app.run.appId + "\"";
        clues.add(new Clue("a damaged shuffle", heldBack(), scrape -> scrape.contains(series)));
        publisher.send(app.shuffle(0, true));
    }

    /** A heartbeat is made as it is sent, so this evidence does not wait in the listener. */
    private void deadlock(String cluster) {
        String labels = "cluster=\"" + cluster + "\",confidence=";
        clues.add(new Clue("a deadlock", System.nanoTime(), scrape -> scrape.contains(labels)));
        for (String name : List.of("a", "b")) {
            SyntheticApp app = new SyntheticApp(RunKey.of(cluster, name, null, System.currentTimeMillis()), 0, 0, 1);
            publisher.send(app.starve(STARVED_MS));
            later(() -> publisher.send(app.end()));
        }
    }

    /** Always the worst case: the event came just after the listener's last batch. */
    private static long heldBack() {
        return System.nanoTime() - TimeUnit.MILLISECONDS.toNanos(HELD_BACK_MS);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void later(Runnable step) {
        drivers.schedule(step, SHOWN_FOR_SECONDS, TimeUnit.SECONDS);
    }

    private Future<?> every(long periodMs, Runnable step) {
        return drivers.scheduleAtFixedRate(step, random.nextLong(periodMs), periodMs, TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        drivers.shutdownNow();
        publisher.close();
    }
}
