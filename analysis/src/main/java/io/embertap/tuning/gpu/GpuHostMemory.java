package io.embertap.tuning.gpu;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.GPU_MAX_HOST_MEMORY_BYTES;

import io.embertap.finding.Words;
import io.embertap.protocol.MemoryFault;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.Footprint;
import io.embertap.tuning.rule.Keys;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;
import io.embertap.tuning.shape.Limits;

/** Sizes what RAPIDS needs of the host: heap for its readers, and pinned memory for copies and spill. */
public final class GpuHostMemory implements TuningRule {
    private static final long PINNED_PER_CORE = 256 * MIB;
    private static final long MAX_UNMEASURED_PINNED = 8 * GIB;
    private static final long HEAP_PER_CORE = 512 * MIB;

    @Override
    public void judge(TunedRun run, Advice advice) {
        if (!run.rapids() || run.shape.executorCores() == 0 || run.finished.isEmpty()) {
            return;
        }
        Footprint executor = Footprint.ofExecutor(run, advice);
        // Where a peak was measured, the rules for any job decide.
        if (run.executorPeak(Footprint.HEAP_PEAK) == 0 && executor.heap < HEAP_PER_CORE * executor.cores) {
            executor.largerHeap(HEAP_PER_CORE * executor.cores, executor.fairLimit())
                    .ifPresent(heap -> advice.propose(new Change(
                                    Words.count(executor.cores, "task") + " at a time shared a heap of "
                                            + Words.bytes(executor.asRun().heap)
                                            + ", too little for what falls back to the CPU." + executor.caveat(),
                                    executor.evidence().with("executorCores", executor.cores))
                            .setSize(executor.heapKey, heap)));
        }
        // A pool would take the room that was just made in a container, or that it already lacks.
        boolean full =
                run.shape.contained() && (advice.names(executor.overheadKey) || run.faults.has(MemoryFault.CONTAINER));
        if (!full && advice.allows(Keys.PINNED_POOL)) {
            pin(run, advice, Footprint.ofExecutor(run, advice));
        }
    }

    private static void pin(TunedRun run, Advice advice, Footprint executor) {
        long pinned = run.settings.bytes(Keys.PINNED_POOL, 1, 0);
        long used = run.total(GPU_MAX_HOST_MEMORY_BYTES);
        long usual = pinned > 0 ? pinned : Math.min(MAX_UNMEASURED_PINNED, PINNED_PER_CORE * executor.cores);
        long wanted = Footprint.round(Math.max(GIB, used == 0 ? usual : used));
        // A container must hold the pool, and what spills past it.
        long overhead = run.shape.contained()
                ? Math.max(executor.overhead(), Footprint.round(executor.heap / 10 + Math.max(used, 2 * wanted)))
                : 0;
        long growth = run.shape.contained() ? overhead - executor.overhead() : wanted - pinned;
        // With the node's size unknown, a measured run is known to fit only in what it had.
        boolean guessing = executor.limit() == Limits.UNKNOWN;
        long room = guessing && used > 0 ? 0 : Math.max(0, executor.fairLimit() - executor.total());
        long peak = run.executorPeak(Footprint.HEAP_PEAK);
        long leastHeap = Footprint.round(
                peak == 0 ? 2 * GIB * executor.cores : Math.max(peak * 3 / 2, HEAP_PER_CORE * executor.cores));
        long fromHeap =
                advice.allows(executor.heapKey) ? Math.max(0, Math.min(growth - room, executor.heap - leastHeap)) : 0;
        long lacking = Math.max(0, growth - room - fromHeap);
        long pool = (wanted - (run.shape.contained() ? lacking / 2 : lacking)) / (64 * MIB) * (64 * MIB);
        if (pool < Math.max(512 * MIB, 1.25 * pinned)) {
            return;
        }
        Change change = new Change(
                        (used > 0
                                        ? "RAPIDS held up to " + Words.bytes(used) + " of host memory, with "
                                                + Words.bytes(pinned) + " pinned."
                                        : "No host memory is pinned for the " + Words.count(executor.cores, "task")
                                                + " of an executor.")
                                + " Copies to and from the GPU are faster through pinned memory."
                                + (fromHeap > 0
                                        ? " The heap can spare it."
                                        : growth > lacking ? executor.caveat() : ""),
                        executor.evidence()
                                .with("executorCores", executor.cores)
                                .with("maxHostMemoryBytes", used == 0 ? null : used)
                                .with("peakHeapBytes", peak == 0 ? null : peak))
                .setSize(Keys.PINNED_POOL, pool);
        if (fromHeap > 0) {
            change.setSize(executor.heapKey, (executor.heap - fromHeap) / MIB * MIB);
        }
        if (run.shape.contained() && growth > lacking) {
            change.setSize(executor.overheadKey, (overhead - lacking) / MIB * MIB);
        }
        advice.propose(change);
    }
}
