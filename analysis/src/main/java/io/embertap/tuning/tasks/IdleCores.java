package io.embertap.tuning.tasks;

import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.DURATION;
import static io.embertap.protocol.TaskColumn.SHUFFLE_WRITE_BYTES;
import static java.util.Objects.requireNonNullElse;

import io.embertap.driver.app.FindingType;
import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.profile.Activity;
import io.embertap.profile.RunProfile;
import io.embertap.profile.Timeline;
import io.embertap.protocol.ClusterManager;
import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.StageStart;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.ExecutorCount;
import io.embertap.tuning.rule.Footprint;
import io.embertap.tuning.rule.Keys;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;
import io.embertap.tuning.whatif.StageGraph;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Gives back executors that the run could have done without, or lets it release them while it waits. */
public final class IdleCores implements TuningRule {
    /** Broadcasts count as stored too, and hold no executor. More than this is taken for a cache. */
    private static final long MAX_BROADCAST_BYTES = 64 * MIB;

    private static final long DEFAULT_IDLE_TIMEOUT_MS = 60_000;
    private static final long MIN_IDLE_CORE_MS = 60_000;
    private static final long MIN_IDLE_CORE_MS_FOR_FINDING = 3_600_000;
    private static final long MIN_PAUSE_MS = 300_000;
    private static final double MAX_SLOWDOWN = 1.02;
    private static final double MAX_MODEL_ERROR = 0.2;

    /** These put idle cores to work, and then the run is a poor guide to how many it needs. */
    private static final List<String> SPREADERS = List.of(
            Keys.SHUFFLE_PARTITIONS,
            Keys.INITIAL_PARTITIONS,
            Keys.DEFAULT_PARALLELISM,
            Keys.ADAPTIVE,
            Keys.ADVISORY_SIZE,
            Keys.MIN_PARTITION_SIZE,
            Keys.PARALLELISM_FIRST,
            Keys.MAX_PARTITION_BYTES,
            Keys.EXECUTOR_CORES,
            Keys.TASK_CPUS,
            Keys.MIN_FILE_PARTITIONS,
            Keys.SKEW_THRESHOLD,
            Keys.TASK_GPUS);

    @Override
    public void judge(TunedRun run, Advice advice) {
        if (!run.settled()
                || run.shape.local()
                || run.hasProfiledExecutors()
                || SPREADERS.stream().anyMatch(advice::names)) {
            return;
        }
        Timeline timeline = run.profile.timeline();
        long heldMs = timeline.coreTimeMs();
        long idleMs = heldMs - run.profile.run().coreMs(run.total(DURATION));
        if (2 * idleMs <= heldMs || idleMs < MIN_IDLE_CORE_MS || run.shape.executors() <= run.limits.leastExecutors()) {
            return;
        }
        String what = "Cores were idle for " + Words.percent(idleMs, heldMs) + " of the time that they were held.";
        Evidence evidence = new Evidence()
                .with("heldCoreMs", heldMs)
                .with("idleCoreMs", idleMs)
                .with("executors", run.shape.executors());
        // Spark fails a barrier stage that has too few slots, or that runs under dynamic allocation.
        boolean barrier = run.profile.stages().stream().anyMatch(stage -> stage.parts.contains(StageStart.BARRIER));
        boolean advised = !barrier
                && (useFewer(run, advice, heldMs, what, evidence) || release(run, advice, timeline, what, evidence));
        if (!advised && idleMs >= MIN_IDLE_CORE_MS_FOR_FINDING) {
            advice.report(
                    FindingType.IDLE_CORES,
                    what,
                    evidence,
                    "See the app's what-if for fewer workers, or switch on the platform's autoscaling. An executor is released only"
                            + " if it holds no cache, and a shuffle service serves its shuffles. Work in the driver and stages of few tasks also leave cores idle.");
        }
    }

    private static boolean useFewer(TunedRun run, Advice advice, long heldMs, String what, Evidence evidence) {
        // Executors also hold the cache, of which the simulation knows nothing.
        long cached = run.executorPeak("OnHeapStorageMemory");
        StageGraph graph = cached > Footprint.ofExecutor(run, advice).heap / 10 ? null : StageGraph.of(run.profile);
        if (graph == null) {
            return false;
        }
        int slotsEach = run.slotsOn(run.shape.executorCores());
        long nowMs = graph.simulate(run.slots);
        int fewest = run.limits.leastExecutors();
        for (int enough = run.shape.executors(); fewest < enough; ) {
            int middle = (fewest + enough) / 2;
            if (graph.simulate(middle * slotsEach) <= MAX_SLOWDOWN * nowMs) {
                enough = middle;
            } else {
                fewest = middle + 1;
            }
        }
        if (Math.abs(nowMs - graph.actualMs()) > MAX_MODEL_ERROR * graph.actualMs()) {
            return false;
        }
        int widest = run.profile.stages().stream()
                .mapToInt(stage -> requireNonNullElse(stage.numTasks, 0))
                .max()
                .orElse(0);
        int demanded = Math.max(run.limits.leastExecutors(), (widest + slotsEach - 1) / slotsEach);
        // A fixed count that suits this run would starve a night with more data, so it falls by half at most.
        boolean follows = 4 * demanded <= 3 * run.shape.executors() && mayAllocate(run);
        int executors = follows ? demanded : Math.max(fewest, (run.shape.executors() + 1) / 2);
        long predictedMs = graph.simulate(executors * slotsEach);
        long savedMs = heldMs - graph.coreTimeMs(executors * run.shape.executorCores(), predictedMs);
        Change change = new Change(
                        what + " In a simulation, " + Words.count(executors, "executor") + " took as long as "
                                + run.shape.executors() + "."
                                + (follows
                                        ? " Dynamic allocation starts with those, and asks for more on a larger input."
                                        : ""),
                        evidence.with("simulatedMs", nowMs).with("predictedMs", predictedMs))
                .savingCores(savedMs);
        if (follows) {
            allocate(run, advice, change, executors);
        } else {
            change.setAll(ExecutorCount.of(run, executors, run.shape.executorCores()));
        }
        return executors < run.shape.executors() && 4 * savedMs >= heldMs && advice.propose(change);
    }

    /** A stream needs its executors for the next batch. */
    private static boolean mayAllocate(TunedRun run) {
        return run.profile.run().streamEvents == 0 && (run.sparkAtLeast(3, 0) || hasShuffleService(run));
    }

    private static boolean hasShuffleService(TunedRun run) {
        return run.settings.flag("spark.shuffle.service.enabled", false);
    }

    /** Lets the app start with so many executors, and grow to as many as it had. */
    private static void allocate(TunedRun run, Advice advice, Change change, int initial) {
        if (!run.settings.flag(ExecutorCount.DYNAMIC, false)) {
            change.set(ExecutorCount.DYNAMIC, true)
                    .set(ExecutorCount.MIN, run.limits.leastExecutors())
                    .set(ExecutorCount.MAX, run.shape.executors())
                    .set(ExecutorCount.INITIAL, initial);
            if (!hasShuffleService(run)) {
                change.set(ExecutorCount.TRACKING, true);
            }
            // Else a standalone worker gives its first executor all its cores.
            if (run.shape.manager() == ClusterManager.STANDALONE
                    && run.settings.text(Keys.EXECUTOR_CORES) == null
                    && advice.allows(Keys.EXECUTOR_CORES)) {
                change.set(Keys.EXECUTOR_CORES, run.shape.executorCores());
            }
        }
        change.setAll(ExecutorCount.atMost(run, run.limits.leastExecutors(), ExecutorCount.MIN))
                .setAll(ExecutorCount.atMost(run, initial, ExecutorCount.INITIAL, ExecutorCount.INSTANCES));
    }

    /** By default Spark never releases an executor that holds cached blocks, or shuffles that only it can serve. */
    private static boolean wouldBeReleased(TunedRun run) {
        long stored = run.executorPeak("OnHeapStorageMemory") + run.executorPeak("OffHeapStorageMemory");
        return stored <= MAX_BROADCAST_BYTES
                && run.finished.stream().noneMatch(stage -> stage.stage.parts.contains("InMemoryTableScan"))
                && (hasShuffleService(run) || run.total(SHUFFLE_WRITE_BYTES) == 0);
    }

    private static boolean release(TunedRun run, Advice advice, Timeline timeline, String what, Evidence evidence) {
        List<List<Activity>> pauses = longPauses(timeline);
        // A running task is in no step until it ends.
        Heartbeat beat = run.profile.run().heartbeat;
        boolean midTask =
                run.profile.run().state == RunProfile.State.RUNNING && (beat == null || beat.runningTasks > 0);
        if (pauses.isEmpty() || midTask || !mayAllocate(run) || !wouldBeReleased(run)) {
            return false;
        }
        int executors = run.shape.executors();
        long pausedMs = pauses.stream().mapToLong(List::size).sum() * timeline.stepMs;
        long releasedCoreMs = pauses.stream()
                .flatMap(
                        pause -> pause.stream().skip((DEFAULT_IDLE_TIMEOUT_MS + timeline.stepMs - 1) / timeline.stepMs))
                .mapToLong(step -> step.coreTimeMs)
                .sum();
        Change change = new Change(
                        what + " For " + Words.duration(pausedMs)
                                + " no task ran, and executors could have been released.",
                        evidence.with("pausedMs", pausedMs))
                .savingCores(releasedCoreMs * (executors - run.limits.leastExecutors()) / executors);
        allocate(run, advice, change, executors);
        if (run.settings.millis(ExecutorCount.IDLE_TIMEOUT, TimeUnit.SECONDS, 0) > 2 * DEFAULT_IDLE_TIMEOUT_MS) {
            change.set(ExecutorCount.IDLE_TIMEOUT, "60s");
        }
        return advice.propose(change);
    }

    /** The spans of several minutes in which cores were held and no task ran. */
    private static List<List<Activity>> longPauses(Timeline timeline) {
        List<List<Activity>> pauses = new ArrayList<>();
        List<Activity> current = new ArrayList<>();
        for (int position = 0; position <= Timeline.MAX_STEPS; position++) {
            Activity step = timeline.steps.get(position);
            if (step != null && step.taskTimeMs == 0 && step.coreTimeMs > 0) {
                current.add(step);
            } else {
                if (current.size() * timeline.stepMs >= MIN_PAUSE_MS) {
                    pauses.add(List.copyOf(current));
                }
                current.clear();
            }
        }
        return pauses;
    }
}
