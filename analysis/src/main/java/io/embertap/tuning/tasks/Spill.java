package io.embertap.tuning.tasks;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.DISK_BYTES_SPILLED;
import static io.embertap.protocol.TaskColumn.GPU_SPILL_TO_HOST_TIME;
import static io.embertap.protocol.TaskColumn.MEMORY_BYTES_SPILLED;
import static io.embertap.protocol.TaskColumn.PEAK_EXECUTION_MEMORY;

import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.Footprint;
import io.embertap.tuning.rule.TaskSizes;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TunedStage;
import io.embertap.tuning.rule.TuningRule;

/** Advises smaller tasks where the typical task does not fit in memory, or more memory where the code fixes their size. */
public final class Spill implements TuningRule {
    private static final long MIN_SPILLED_BYTES = 64 * MIB;
    private static final long MIN_DISK_BYTES_FOR_HEAP = GIB;
    private static final double HEADROOM = 1.25;
    private static final int MAX_FACTOR = 16;

    @Override
    public void judge(TunedRun run, Advice advice) {
        for (TunedStage stage : run.heavyStages()) {
            // If the median task did not spill, the cause is skew, and more partitions would not divide a hot key.
            long spilled = stage.median(MEMORY_BYTES_SPILLED);
            // RAPIDS counts what it moves off the GPU here too, which has a rule of its own.
            boolean offGpu = stage.total(GPU_SPILL_TO_HOST_TIME) > 0;
            if (spilled == 0 || stage.total(MEMORY_BYTES_SPILLED) < MIN_SPILLED_BYTES || offGpu) {
                continue;
            }
            long fitted = Math.max(1, stage.median(PEAK_EXECUTION_MEMORY));
            long factor = (long) Math.min(MAX_FACTOR, Math.ceil(HEADROOM * (spilled + fitted) / fitted));
            String what = "In " + stage.name() + ", " + Words.bytes(stage.total(MEMORY_BYTES_SPILLED))
                    + " spilled from memory.";
            Evidence evidence = stage.evidence()
                    .with("memoryBytesSpilled", stage.total(MEMORY_BYTES_SPILLED))
                    .with("diskBytesSpilled", stage.total(DISK_BYTES_SPILLED))
                    .with("medianMemoryBytesSpilled", spilled)
                    .with("medianPeakExecutionMemory", fitted);
            boolean divided = advice.propose(
                    new Change(what + " Tasks " + factor + " times smaller spill less or not at all.", evidence)
                            .setAll(TaskSizes.smaller(stage, factor))
                            .in(stage)
                            .dividing(stage, stage.tasks * factor));
            if (!divided
                    && stage.total(DISK_BYTES_SPILLED) >= MIN_DISK_BYTES_FOR_HEAP
                    && factor <= 3
                    && !run.hasProfiledExecutors()) {
                Footprint executor = Footprint.ofExecutor(run, advice);
                executor.largerHeap(2 * executor.heap, executor.fairLimit())
                        .ifPresent(heap -> advice.propose(new Change(
                                        what + " No setting makes its tasks smaller, so give them more heap."
                                                + executor.caveat(),
                                        evidence)
                                .setSize(executor.heapKey, heap)));
            }
        }
    }
}
