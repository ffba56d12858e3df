package io.embertap.tuning.gpu;

import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static io.embertap.protocol.TaskColumn.GPU_MAX_DEVICE_MEMORY_BYTES;
import static io.embertap.protocol.TaskColumn.GPU_MAX_TASK_FOOTPRINT;
import static io.embertap.protocol.TaskColumn.GPU_SEMAPHORE_WAIT;

import io.embertap.finding.Words;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.Footprint;
import io.embertap.tuning.rule.Keys;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;

/** Lets more tasks onto a GPU that has the memory for them. */
public final class GpuConcurrency implements TuningRule {

    private static final long BYTES_PER_TASK = 7500 * MIB;
    private static final double MIN_WAIT_SHARE = 0.3;
    private static final int BUSY_PERCENT = 90;
    private static final double USABLE = 0.8;

    @Override
    public void judge(TunedRun run, Advice advice) {
        boolean set = run.settings.text(Keys.GPU_TASKS) != null;
        Long busy = run.profile.gpuUsage().working.meanPercent();

        if (!run.rapids()
                || run.stages.isEmpty()
                || Rapids.shortOfMemory(run)
                || Rapids.adaptsConcurrency(run)
                || (busy != null && busy >= BUSY_PERCENT)) {
            return;
        }
        long now = Rapids.concurrency(run);
        long peak = run.total(GPU_MAX_DEVICE_MEMORY_BYTES);
        long perTask = Math.max(run.total(GPU_MAX_TASK_FOOTPRINT), peak / now);
        long fitting = perTask == 0 ? Rapids.pool(run) / BYTES_PER_TASK : (long) (USABLE * Rapids.pool(run) / perTask);
        long wanted = Math.min(Math.min(Rapids.MOST_TASKS, fitting), Footprint.ofExecutor(run, advice).cores);
        long waitMs = run.total(GPU_SEMAPHORE_WAIT);
        boolean measured = Rapids.atLeast(run, 23, 4);
        // Whoever set the number may have seen it run out of memory, so only a measured peak overrules them.
        if (wanted <= now
                || (set && perTask == 0)
                || (measured && waitMs <= MIN_WAIT_SHARE * run.total(EXECUTOR_RUN_TIME))) {
            return;
        }
        advice.propose(new Change(
                        (measured
                                        ? "Tasks spent " + Words.percent(waitMs, run.total(EXECUTOR_RUN_TIME))
                                                + " of their time waiting for the GPU."
                                        : "This version of RAPIDS lets one task at a time onto the GPU.")
                                + (run.shape.gpuMemoryBytes() == null ? " Even a 16 GB GPU" : " It")
                                + " has the memory for " + wanted + ".",
                        Rapids.evidence(run, advice)
                                .with("semaphoreWaitMs", measured ? waitMs : null)
                                .with("maxDeviceMemoryBytes", peak == 0 ? null : peak)
                                .with("gpuMemoryBytes", run.shape.gpuMemoryBytes()))
                .set(Keys.GPU_TASKS, wanted)
                .saving(waitMs * (wanted - now) / wanted / run.slots));
    }
}
