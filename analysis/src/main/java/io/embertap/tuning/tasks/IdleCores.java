package io.embertap.tuning.tasks;

import static io.embertap.protocol.TaskColumn.DURATION;

import io.embertap.driver.app.FindingType;
import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.profile.Activity;
import io.embertap.profile.RunProfile;
import io.embertap.profile.Timeline;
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
    private static final String IDLE_TIMEOUT = "spark.dynamicAllocation.executorIdleTimeout";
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
        if (!run.settled() || run.shape.local() || SPREADERS.stream().anyMatch(advice::names)) {
            return;
        }
        Timeline timeline = run.profile.timeline();
        long heldMs = timeline.coreTimeMs();
        long idleMs = heldMs - run.total(DURATION) * run.taskCpus();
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
                    "See the app's what-if for fewer workers, or switch on the platform's autoscaling. Work in the driver and"
                            + " stages of few tasks also leave cores idle.");
        }
    }

    private static boolean useFewer(TunedRun run, Advice advice, long heldMs, String what, Evidence evidence) {
        // Executors also hold the cache, of which the simulation knows nothing.
        long cached = run.executorPeak("OnHeapStorageMemory");
        StageGraph graph = cached > Footprint.ofExecutor(run, advice).heap / 10 ? null : StageGraph.of(run.profile);
        if (graph == null) {
            return false;
        }
        int slotsEach = Math.max(1, run.shape.executorCores() / run.taskCpus());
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
        long predictedMs = graph.simulate(fewest * slotsEach);
        long savedMs = heldMs - graph.coreTimeMs(fewest * run.shape.executorCores(), predictedMs);
        return Math.abs(nowMs - graph.actualMs()) <= MAX_MODEL_ERROR * graph.actualMs()
                && fewest < run.shape.executors()
                && 4 * savedMs >= heldMs
                && advice.propose(new Change(
                                what + " In a simulation, " + Words.count(fewest, "executor") + " took as long as "
                                        + run.shape.executors() + ".",
                                evidence.with("simulatedMs", nowMs).with("predictedMs", predictedMs))
                        .setAll(ExecutorCount.of(run, fewest, run.shape.executorCores()))
                        .savingCores(savedMs));
    }

    private static boolean release(TunedRun run, Advice advice, Timeline timeline, String what, Evidence evidence) {
        List<Activity> pauses = longPauses(timeline);
        // A running task is in no step until it ends, and a stream needs its executors for the next batch.
        Heartbeat beat = run.profile.run().heartbeat;
        boolean midTask =
                run.profile.run().state == RunProfile.State.RUNNING && (beat == null || beat.runningTasks > 0);
        if (pauses.isEmpty() || midTask || run.profile.run().streamEvents > 0) {
            return false;
        }
        int least = run.limits.leastExecutors();
        Change change = new Change(
                        what + " For " + Words.duration(pauses.size() * timeline.stepMs)
                                + " no task ran, and executors could have been released.",
                        evidence.with("pausedMs", pauses.size() * timeline.stepMs))
                .savingCores(pauses.stream().mapToLong(step -> step.coreTimeMs).sum()
                        * (run.shape.executors() - least)
                        / run.shape.executors());
        if (run.settings.flag(ExecutorCount.DYNAMIC, false)) {
            change.setAll(ExecutorCount.atMost(run, least, ExecutorCount.MIN));
            if (run.settings.millis(IDLE_TIMEOUT, TimeUnit.SECONDS, 0) > 2 * DEFAULT_IDLE_TIMEOUT_MS) {
                change.set(IDLE_TIMEOUT, "60s");
            }
        } else if (run.sparkAtLeast(3, 0) || run.settings.flag("spark.shuffle.service.enabled", false)) {
            change.set(ExecutorCount.DYNAMIC, true)
                    .set(ExecutorCount.MIN, least)
                    .set(ExecutorCount.MAX, run.shape.executors());
            change.setAll(
                    ExecutorCount.atMost(run, run.shape.executors(), ExecutorCount.INSTANCES, ExecutorCount.INITIAL));
            if (!run.settings.flag("spark.shuffle.service.enabled", false)) {
                change.set("spark.dynamicAllocation.shuffleTracking.enabled", true);
            }
            // Else a standalone worker gives its first executor all its cores.
            if (run.settings.text(Keys.EXECUTOR_CORES) == null && advice.allows(Keys.EXECUTOR_CORES)) {
                change.set(Keys.EXECUTOR_CORES, run.shape.executorCores());
            }
        }
        return advice.propose(change);
    }

    /** The steps of those spans of several minutes in which cores were held and no task ran. */
    private static List<Activity> longPauses(Timeline timeline) {
        List<Activity> pauses = new ArrayList<>();
        List<Activity> current = new ArrayList<>();
        for (int position = 0; position <= Timeline.MAX_STEPS; position++) {
            Activity step = timeline.steps.get(position);
            if (step != null && step.taskTimeMs == 0 && step.coreTimeMs > 0) {
                current.add(step);
            } else {
                pauses.addAll(current.size() * timeline.stepMs >= MIN_PAUSE_MS ? current : List.of());
                current.clear();
            }
        }
        return pauses;
    }
}
