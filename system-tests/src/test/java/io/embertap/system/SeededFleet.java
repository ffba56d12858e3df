package io.embertap.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.embertap.benchmarks.load.Publisher;
import io.embertap.benchmarks.load.SyntheticApp;
import io.embertap.protocol.RunKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.IntToLongFunction;
import java.util.stream.LongStream;
import org.apache.kafka.common.utils.Utils;

/**
 * Synthetic apps whose events follow from a seed, among them a deadlock, a damaged shuffle, diverging results and failures. They
 * run through a script of steps, on clocks of their own, and send heartbeats wherever the test holds them.
 */
final class SeededFleet implements AutoCloseable {
    static final int STEPS = 60;
    static final int PARTITIONS = 6;
    static final List<String> STUCK = List.of("stuck-0", "stuck-1", "stuck-2");

    private static final int WORKERS = 36;
    private static final int DAMAGED_AT = 15;
    private static final int DIVERGES_AT = 30;

    /** By step, the workers that run out of heap: one before any fault, and one after. */
    private static final Map<Integer, Integer> FAILING_AT = Map.of(10, 4, 40, 5);

    private static final long STEP_MS = 250;
    private static final int TICKS_PER_HEARTBEAT = 8;
    private static final long STARVED_MS = 3_600_000;

    final List<SyntheticApp> workers = new ArrayList<>();
    final List<SyntheticApp> stuck = new ArrayList<>();
    final Publisher publisher;

    /** Gets each batch after it was sent. */
    volatile BiConsumer<String, byte[]> echo = (key, batch) -> {};

    private final ScheduledExecutorService drivers = Executors.newSingleThreadScheduledExecutor();
    private final Random random;
    private final Future<?> script;
    private final AtomicInteger step = new AtomicInteger();
    private volatile int heldAt;
    private volatile int ticksPerStep = 1;
    private long ticks;

    /** A worker's clock is ahead by what the function gives for its number. */
    SeededFleet(String kafka, long seed, IntToLongFunction skewMs) {
        random = new Random(seed);
        publisher = new Publisher(kafka, "embertap.events", Map.of());
        long now = System.currentTimeMillis();
        for (int number = 0; number < WORKERS; number++) {
            RunKey run = onPartition(number, "prod", "worker-" + number, now + skewMs.applyAsLong(number));
            workers.add(new SyntheticApp(run, random.nextLong(), 4, 100 + random.nextInt(200)));
        }
        STUCK.forEach(name -> stuck.add(new SyntheticApp(onPartition(2 * stuck.size(), "small", name, now), 0, 0, 1)));
        script = drivers.scheduleAtFixedRate(this::tick, 0, STEP_MS, TimeUnit.MILLISECONDS);
    }

    /** Lets the script run on to a step, and returns at once. */
    void release(int lastStep, int slowdown) {
        ticksPerStep = slowdown;
        heldAt = lastStep;
    }

    void awaitStep(int reached) {
        await().atMost(Bench.JOB_LIMIT)
                .pollInterval(Duration.ofMillis(20))
                .until(() -> step.get() >= reached || script.isDone());
        assertThat(script).isNotDone();
    }

    /** Plays the rest, and ends the workers. The deadlock goes on. */
    void finish() throws ExecutionException, InterruptedException {
        release(STEPS, 1);
        awaitStep(STEPS);
        drivers.submit(() -> {
                    workers.forEach(app -> send(app.succeed()));
                    workers.clear();
                })
                .get();
        publisher.flush();
    }

    private void tick() {
        boolean beats = ticks % TICKS_PER_HEARTBEAT == 0;
        boolean steps = ticks++ % ticksPerStep == 0 && step.get() < heldAt;
        if (steps) {
            playStep(step.get());
        }
        if (beats) {
            workers.forEach(SyntheticApp::beat);
            stuck.forEach(app -> send(app.starve(STARVED_MS)));
        }
        if (steps || beats) {
            workers.forEach(this::send);
        }
        step.addAndGet(steps ? 1 : 0);
    }

    private void playStep(int step) {
        for (int number = 0; number < workers.size(); number++) {
            SyntheticApp app = workers.get(number);
            // Enough to keep its 16 cores busy, so that no advice hangs on the moment at which it is judged.
            app.pass(4000).work(24 + random.nextInt(17)).shuffle(step, number == 1 && step == DAMAGED_AT);
        }
        // One at a time and far apart, since results that come together are compared in the order of their arrival.
        if (step == 0) {
            workers.get(2).result("revenue", 7);
        } else if (step == DIVERGES_AT) {
            workers.get(3).result("revenue", 8);
        } else if (FAILING_AT.containsKey(step)) {
            String appId = "worker-" + FAILING_AT.get(step);
            workers.stream().filter(app -> app.run.appId.equals(appId)).forEach(app -> send(app.runOutOfHeap()));
            workers.removeIf(app -> app.run.appId.equals(appId));
        }
    }

    private void send(SyntheticApp app) {
        byte[] batch = publisher.send(app);
        echo.accept(app.runId, batch);
    }

    /** Picks a start time that spreads the apps over the partitions, and so over the replicas. */
    private static RunKey onPartition(int partition, String cluster, String appId, long time) {
        return LongStream.iterate(time, earlier -> earlier - 1)
                .mapToObj(start -> RunKey.of(cluster, appId, null, start))
                .filter(run -> Utils.toPositive(Utils.murmur2(run.runId().getBytes(UTF_8))) % PARTITIONS
                        == partition % PARTITIONS)
                .findFirst()
                .orElseThrow();
    }

    @Override
    public void close() {
        drivers.shutdownNow();
        publisher.close();
    }
}
