package io.embertap.benchmarks.soak;

import static java.util.Objects.requireNonNull;

import io.embertap.protocol.AppInfo;
import io.embertap.protocol.ApplicationEnd;
import io.embertap.protocol.ApplicationStart;
import io.embertap.protocol.ClusterManager;
import io.embertap.protocol.Environment;
import io.embertap.protocol.ExecutorAdded;
import io.embertap.protocol.ExecutorRemoved;
import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.Placement;
import io.embertap.protocol.ProgramExit;
import io.embertap.protocol.RunKey;
import io.embertap.protocol.RunOutcome;
import io.embertap.protocol.ThreadSample;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One run: its driver's life, its executors and its heartbeats. */
final class App {
    private static final long IDLE_TIMEOUT_MS = 60_000;
    private static final int TOO_MANY_CORES = 64;

    final String id;
    final AppInfo info = new AppInfo();
    final Program program;
    final @Nullable Fault fault;
    final long submittedAt;

    /** Then its scheduler stops it. */
    long deadline;

    /** Then its driver is gone without a word. */
    long diesAt = Long.MAX_VALUE;

    int maxExecutors = 1;
    boolean dynamic;

    /** A notebook's kernel is often just killed once nobody uses it. */
    boolean endsSilently;

    private final Cluster cluster;
    private final Random random;
    private final Cluster.Pod driver;
    private final List<Cluster.Pod> requested = new ArrayList<>();
    private final Map<String, Cluster.Pod> executors = new LinkedHashMap<>();
    private final Listener listener;
    private final Scheduler scheduler;
    private final long skewMs;
    private long startedAt;
    private long executorsChangedAt;
    private long pausedUntil;
    private int executorsMade;
    private boolean gone;

    App(String id, Cluster cluster, Kafka kafka, Program program, @Nullable Fault fault, Random random, long now) {
        this.id = id;
        this.cluster = cluster;
        this.program = program;
        this.fault = fault;
        this.random = random;
        submittedAt = now;
        skewMs = random.nextInt(20) == 0 ? random.nextLong(-3_600_000, 3_600_000) : 0;
        listener = new Listener(RunKey.of(cluster.name, id, null, clock(now)), kafka, cluster, random.nextLong(15_000));
        scheduler = new Scheduler(this, random);
        driver = cluster.request(this, fault == Fault.DRIVER_TOO_BIG ? TOO_MANY_CORES : 1, true);
        info.name = id;
        info.workloadGiven = true;
        info.placement.manager = ClusterManager.KUBERNETES;
        info.placement.driverInCluster = true;
        info.placement.driverId = id;
        info.placement.executor = new Placement.Resources();
        info.placement.executor.cores = (double) Cluster.EXECUTOR_CORES;
        cluster.apps.add(this);
    }

    Listener listener() {
        return listener;
    }

    Scheduler scheduler() {
        return scheduler;
    }

    long clock(long now) {
        return now + skewMs;
    }

    boolean isGone() {
        return gone;
    }

    Stream<Cluster.Pod> pods() {
        return Stream.of(List.of(driver), executors.values(), requested).flatMap(Collection::stream);
    }

    void step(long now) {
        if (now >= diesAt || (startedAt == 0 && now >= deadline)) {
            leave(RunOutcome.FAILED, now);
        } else if (startedAt == 0) {
            startIfPlaced(now);
        } else if (now >= pausedUntil) {
            work(now);
        }
    }

    void loseExecutorsOn(String node, long now) {
        List.copyOf(executors.entrySet()).stream()
                .filter(executor -> node.equals(executor.getValue().node))
                .map(Map.Entry::getKey)
                .toList()
                .forEach(executorId -> remove(executorId, now));
        requested.removeIf(pod -> node.equals(pod.node));
    }

    private void startIfPlaced(long now) {
        if (driver.node != null && now >= driver.readyAt) {
            startedAt = now;
            ApplicationStart start = new ApplicationStart();
            start.app = info;
            listener.add(start);
            listener.add(new Environment());
            listener.send(heartbeat(now), now);
        }
    }

    private void work(long now) {
        allocate(now);
        scheduler.run(executors.keySet(), now - Soak.STEP_MS, now);
        if (scheduler.runningTasks() > 0 && (fault == Fault.HUNG_TASKS || fault == Fault.THREAD_DEADLOCK)) {
            scheduler.frozen = true;
        } else if (scheduler.runningTasks() > 0 && fault == Fault.KILLED_DRIVER) {
            diesAt = Math.min(diesAt, now + 20_000);
        }
        if (now >= deadline) {
            exit(RunOutcome.KILLED, now);
        } else if (scheduler.isIdle() && !program.goOn(this, now)) {
            exit(fault == Fault.FAILED_RUN ? RunOutcome.FAILED : RunOutcome.SUCCEEDED, now);
        } else {
            listener.send(heartbeat(now), now);
            // A long collection stops the listener too.
            pausedUntil = random.nextInt(3000) == 0 ? now + random.nextLong(90_000) : 0;
        }
    }

    private void allocate(long now) {
        int tasks = scheduler.runningTasks() + scheduler.pendingTasks();
        int wanted = dynamic
                ? Math.min(maxExecutors, (tasks + Cluster.EXECUTOR_CORES - 1) / Cluster.EXECUTOR_CORES)
                : maxExecutors;
        for (Cluster.Pod pod : List.copyOf(requested)) {
            if (pod.node != null && now >= pod.readyAt) {
                requested.remove(pod);
                add(pod, pod.node, now);
            } else if (pod.node == null && executors.size() + requested.size() > wanted) {
                requested.remove(pod);
                cluster.release(pod);
            }
        }
        while (executors.size() + requested.size() < wanted) {
            requested.add(cluster.request(
                    this, fault == Fault.EXECUTOR_TOO_BIG ? TOO_MANY_CORES : Cluster.EXECUTOR_CORES, false));
        }
        if (executors.size() > wanted && now - Math.max(scheduler.movedAt, executorsChangedAt) >= IDLE_TIMEOUT_MS) {
            List.copyOf(executors.keySet()).stream()
                    .filter(executor -> !scheduler.uses(executor))
                    .forEach(executor -> remove(executor, now));
        }
    }

    private void add(Cluster.Pod pod, String node, long now) {
        ExecutorAdded added = new ExecutorAdded();
        added.time = clock(now);
        added.executorId = String.valueOf(++executorsMade);
        added.host = node;
        added.cores = pod.cores;
        listener.add(added);
        executors.put(added.executorId, pod);
        executorsChangedAt = now;
    }

    private void remove(String executorId, long now) {
        cluster.release(requireNonNull(executors.remove(executorId)));
        scheduler.lose(executorId, now);
        ExecutorRemoved removed = new ExecutorRemoved();
        removed.time = clock(now);
        removed.executorId = executorId;
        listener.add(removed);
        executorsChangedAt = now;
    }

    private Heartbeat heartbeat(long now) {
        Heartbeat beat = new Heartbeat();
        beat.time = clock(now);
        beat.intervalMs = Soak.STEP_MS;
        beat.app = info;
        beat.executors = executors.size();
        beat.cores = Cluster.EXECUTOR_CORES * executors.size();
        beat.runningTasks = scheduler.runningTasks();
        beat.pendingTasks = scheduler.pendingTasks();
        beat.sinceTaskMs = scheduler.movedAt == 0 ? null : now - scheduler.movedAt;
        beat.sinceExecutorChangeMs = executorsChangedAt == 0 ? null : now - executorsChangedAt;
        beat.sinceProgressMs = beat.runningTasks > 0 && !scheduler.frozen ? Long.valueOf(0) : beat.sinceTaskMs;
        if (!dynamic && executorsMade == 0) {
            beat.starvedMs = now - startedAt;
        } else if (executors.isEmpty() && beat.pendingTasks > 0) {
            beat.starvedMs =
                    now - Math.max(scheduler.stageSubmittedAt(), Math.max(scheduler.movedAt, executorsChangedAt));
        }
        beat.stalledMs = scheduler.frozen ? beat.sinceTaskMs : null;
        if (scheduler.frozen && fault == Fault.THREAD_DEADLOCK) {
            ThreadSample thread = new ThreadSample();
            thread.executorId = "1";
            thread.taskId = 0L;
            beat.deadlockedMs = beat.stalledMs;
            beat.deadlockedThreads.add(thread);
        }
        return beat;
    }

    /** What Kafka has not taken by now is lost with the JVM. */
    private void exit(RunOutcome outcome, long now) {
        if (!endsSilently || outcome == RunOutcome.KILLED) {
            ApplicationEnd end = new ApplicationEnd();
            end.time = clock(now);
            end.exitFollows = true;
            listener.add(end);
            ProgramExit exit = new ProgramExit();
            exit.time = clock(now);
            exit.outcome = outcome;
            listener.add(exit);
            Heartbeat last = heartbeat(now);
            last.ended = true;
            listener.send(last, now);
        }
        leave(outcome, now);
    }

    private void leave(RunOutcome outcome, long now) {
        if (cluster.watched) {
            listener.exitSeenByWatch(outcome, now).ifPresent(cluster.exits::add);
        }
        pods().forEach(cluster::release);
        gone = true;
    }
}
