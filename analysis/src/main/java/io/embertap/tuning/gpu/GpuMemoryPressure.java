package io.embertap.tuning.gpu;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static io.embertap.protocol.TaskColumn.GPU_MAX_DEVICE_MEMORY_BYTES;
import static io.embertap.protocol.TaskColumn.GPU_READ_SPILL_FROM_HOST_TIME;
import static io.embertap.protocol.TaskColumn.GPU_RETRY_BLOCK_TIME;
import static io.embertap.protocol.TaskColumn.GPU_RETRY_COMPUTATION_TIME;
import static io.embertap.protocol.TaskColumn.GPU_RETRY_COUNT;
import static io.embertap.protocol.TaskColumn.GPU_SPILL_TO_HOST_TIME;
import static io.embertap.protocol.TaskColumn.GPU_SPLIT_AND_RETRY_COUNT;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_BYTES;

import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.profile.MemoryFaults;
import io.embertap.protocol.MemoryFault;
import io.embertap.protocol.TaskColumn;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.Keys;
import io.embertap.tuning.rule.TaskSizes;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TunedStage;
import io.embertap.tuning.rule.TuningRule;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Puts less on a GPU that ran out of memory, or spent its time retrying and spilling. */
public final class GpuMemoryPressure implements TuningRule {
    private static final double MIN_LOST_SHARE = 0.05;
    private static final long MIN_BATCH = 128 * MIB;
    private static final long TARGET_SCAN_BYTES = 256 * MIB;

    @Override
    public void judge(TunedRun run, Advice advice) {
        MemoryFaults.Fault fault = run.faults.of(MemoryFault.GPU);
        long lostMs = lostMs(run::total);
        if (fault == null && lostMs <= MIN_LOST_SHARE * run.total(EXECUTOR_RUN_TIME)) {
            return;
        }
        long splits = run.total(GPU_SPLIT_AND_RETRY_COUNT);
        long concurrency = Rapids.concurrency(run);
        long peak = run.total(GPU_MAX_DEVICE_MEMORY_BYTES);
        String what = "With " + Words.count(concurrency, "task") + " on each GPU, its memory ran out: "
                + run.total(GPU_RETRY_COUNT) + " retries, " + splits + " splits and "
                + Words.count(fault == null ? 0 : fault.tasks, "failed task") + ".";
        Evidence evidence = new Evidence()
                .with("retryCount", run.total(GPU_RETRY_COUNT))
                .with("splitAndRetryCount", splits)
                .with("failedTasks", fault == null ? 0 : fault.tasks)
                .with("retryTimeMs", run.total(GPU_RETRY_BLOCK_TIME) + run.total(GPU_RETRY_COMPUTATION_TIME))
                .with("spillToHostTimeMs", run.total(GPU_SPILL_TO_HOST_TIME))
                .with("maxDeviceMemoryBytes", peak == 0 ? null : peak);
        Change change = new Change(what, evidence).saving(lostMs / run.slots);
        if (concurrency > 1) {
            long fewer = fault != null || splits > 0 ? concurrency / 2 : concurrency - 1;
            if (Rapids.adaptsConcurrency(run)) {
                // A fixed number must suit the hungriest stage, and the most that were seen came from the lightest.
                fewer = Math.min(fewer, Math.max(1, run.settings.number(Keys.GPU_TASKS, Rapids.MOST_TASKS)));
                change.set(Keys.GPU_TASKS, fewer).set(Rapids.DYNAMIC_TASKS, false);
            } else {
                change.set(Keys.GPU_TASKS, fewer);
            }
        }
        // A task splits its input only when it is alone on the GPU, and still does not fit.
        long batch = run.settings.bytes(Keys.GPU_BATCH_SIZE, 1, Rapids.DEFAULT_BATCH);
        if ((fault != null || splits > 0 || concurrency == 1) && batch >= 2 * MIN_BATCH) {
            change.setSize(Keys.GPU_BATCH_SIZE, Long.highestOneBit(batch * 2 / 3));
        }
        advice.propose(fault == null ? change : change.curingFailure());
        for (TunedStage stage : run.finished) {
            boolean failed = fault != null && fault.stageIds.contains(stage.stage.stageId);
            if (failed || lostMs(stage::total) > MIN_LOST_SHARE * Math.max(stage.total(EXECUTOR_RUN_TIME), lostMs)) {
                divide(stage, advice, failed);
            }
        }
    }

    private static void divide(TunedStage stage, Advice advice, boolean failed) {
        long largest = stage.largest(INPUT_BYTES);
        Change change = new Change(
                        "GPU memory ran short in " + stage.name() + ", whose largest task read "
                                + Words.bytes(largest + stage.largest(SHUFFLE_READ_BYTES))
                                + ". Smaller tasks need less.",
                        stage.evidence()
                                .with("retryCount", stage.total(GPU_RETRY_COUNT))
                                .with("largestInputBytes", largest)
                                .with("largestShuffleReadBytes", stage.largest(SHUFFLE_READ_BYTES)))
                .in(stage);
        // A task well over the size that is set read a file that cannot be split.
        if (stage.scansFiles() && largest <= 2 * stage.maxPartitionBytes()) {
            // A split counts whole files, of which a query may read a few columns, so the two are scaled together.
            double scale = Math.min(0.5, (double) TARGET_SCAN_BYTES / Math.max(1, largest));
            change.setSize(Keys.MAX_PARTITION_BYTES, TaskSizes.wholeMebibytes((long)
                    Math.min(4.0 * GIB, scale * stage.maxPartitionBytes())));
        } else if (!stage.scansFiles()) {
            change.setAll(TaskSizes.smaller(stage, 2));
        }
        advice.propose(failed ? change.curingFailure() : change);
    }

    private static long lostMs(ToLongFunction<TaskColumn> total) {
        return Stream.of(
                        GPU_RETRY_BLOCK_TIME,
                        GPU_RETRY_COMPUTATION_TIME,
                        GPU_SPILL_TO_HOST_TIME,
                        GPU_READ_SPILL_FROM_HOST_TIME)
                .mapToLong(total)
                .sum();
    }
}
