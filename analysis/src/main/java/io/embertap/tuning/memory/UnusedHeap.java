package io.embertap.tuning.memory;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.DURATION;
import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static io.embertap.protocol.TaskColumn.JVM_GC_TIME;
import static io.embertap.protocol.TaskColumn.MEMORY_BYTES_SPILLED;
import static io.embertap.protocol.TaskColumn.PEAK_EXECUTION_MEMORY;

import io.embertap.finding.Words;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.Footprint;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;

/** Takes back heap that was never used. A peak includes garbage, so it overstates the need. */
public final class UnusedHeap implements TuningRule {
    private static final long MIN_RUN_MS = 60_000;
    private static final long MIN_SAVING = 2 * GIB;
    private static final double HEADROOM = 1.5;
    private static final long RESERVED_BY_SPARK = 300 * MIB;

    @Override
    public void judge(TunedRun run, Advice advice) {
        // Peaks are polled every 10 s, so a short run may have missed its own.
        if (!run.settled()
                || run.shape.local()
                || !run.limits.heapMayGrow()
                || run.total(DURATION) / run.slots < MIN_RUN_MS
                || !run.faults.none()) {
            return;
        }
        if (!run.hasProfiledExecutors()
                && run.total(MEMORY_BYTES_SPILLED) == 0
                && run.total(JVM_GC_TIME) < 0.05 * run.total(EXECUTOR_RUN_TIME)) {
            Footprint executor = Footprint.ofExecutor(run, advice);
            shrink(
                    run,
                    advice,
                    executor,
                    "Executors",
                    run.executorPeak(Footprint.HEAP_PEAK),
                    neededByTasks(run, executor));
        }
        if (run.profile.run().app.placement.driverInCluster) {
            shrink(
                    run,
                    advice,
                    Footprint.ofDriver(run, advice),
                    "The driver",
                    run.driverPeak(Footprint.HEAP_PEAK),
                    2 * GIB);
        }
    }

    /** The heap in which the hungriest tasks, one in each slot, and the cache would still not spill. */
    private static long neededByTasks(TunedRun run, Footprint executor) {
        long perTask = run.finished.stream()
                .mapToLong(stage -> stage.largest(PEAK_EXECUTION_MEMORY))
                .max()
                .orElse(0);
        long managed = perTask * run.slotsOn(executor.cores) + run.executorPeak("OnHeapStorageMemory");
        double fraction = Math.max(0.05, run.settings.fraction("spark.memory.fraction", 0.6));
        return Math.max(GIB * executor.cores, (long) (managed / fraction) + RESERVED_BY_SPARK);
    }

    private static void shrink(TunedRun run, Advice advice, Footprint process, String who, long peak, long floor) {
        long heap = Footprint.round(
                Math.max(Math.max(floor, run.limits.leastMemory(process.cores)), (long) (HEADROOM * peak)));
        if (peak == 0
                || heap > 0.7 * process.heap
                || process.heap - heap < MIN_SAVING
                || !advice.allows(process.heapKey)) {
            return;
        }
        Change change = new Change(
                        who + " used at most " + Words.bytes(peak) + " of a heap of "
                                + Words.bytes(process.asRun().heap) + ".",
                        process.evidence().with("peakHeapBytes", peak))
                .setSize(process.heapKey, heap);
        // An overhead that follows the heap would shrink too, and nothing shows that it may.
        if (process.totalAt(heap) - heap < process.total() - process.heap) {
            change.setSize(process.overheadKey, process.overhead());
        }
        advice.propose(change);
    }
}
