package io.embertap.tuning.gpu;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.GPU_MAX_CONCURRENT_TASKS;
import static io.embertap.protocol.TaskColumn.GPU_RETRY_COUNT;
import static io.embertap.protocol.TaskColumn.GPU_SPILL_TO_HOST_TIME;
import static io.embertap.protocol.TaskColumn.GPU_SPLIT_AND_RETRY_COUNT;
import static java.util.Objects.requireNonNullElse;

import io.embertap.finding.Evidence;
import io.embertap.protocol.MemoryFault;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Footprint;
import io.embertap.tuning.rule.Keys;
import io.embertap.tuning.rule.TunedRun;

/** What a run shows of its RAPIDS plugin. */
final class Rapids {
    /** The smallest GPU that the clouds offer for it, a T4, stands in where the real one is not known. */
    static final long SMALLEST_GPU = 15_109 * MIB;

    static final long DEFAULT_BATCH = GIB;
    static final int MOST_TASKS = 4;
    static final String DYNAMIC_TASKS = Keys.GPU_TASKS + ".dynamic";

    private Rapids() {}

    /** A version that the settings do not show counts as a current one. */
    static boolean atLeast(TunedRun run, int year, int month) {
        return run.environment.rapidsVersions.stream()
                .map(version -> version.split("\\.", -1))
                .allMatch(parts -> 100 * Integer.parseInt(parts[0]) + Integer.parseInt(parts[1]) >= 100 * year + month);
    }

    /** From 25.06 on, the number of tasks that is set is only where each stage starts. */
    static boolean adaptsConcurrency(TunedRun run) {
        return atLeast(run, 25, 6) && run.settings.flag(DYNAMIC_TASKS, true);
    }

    /** How many tasks were let onto a GPU at once. */
    static long concurrency(TunedRun run) {
        long seen = run.total(GPU_MAX_CONCURRENT_TASKS);
        return seen > 0 && adaptsConcurrency(run)
                ? seen
                : Math.max(1, run.settings.number(Keys.GPU_TASKS, seen > 0 ? seen : atLeast(run, 23, 4) ? 2 : 1));
    }

    /** The memory that RAPIDS may take of one GPU. */
    static long pool(TunedRun run) {
        double share = Math.min(1, run.settings.fraction("spark.rapids.memory.gpu.allocFraction", 1));
        return (long) (share * requireNonNullElse(run.shape.gpuMemoryBytes(), SMALLEST_GPU));
    }

    static boolean shortOfMemory(TunedRun run) {
        return run.faults.has(MemoryFault.GPU)
                || run.total(GPU_RETRY_COUNT) + run.total(GPU_SPLIT_AND_RETRY_COUNT) + run.total(GPU_SPILL_TO_HOST_TIME)
                        > 0;
    }

    static Evidence evidence(TunedRun run, Advice advice) {
        return new Evidence()
                .with("executorCores", Footprint.ofExecutor(run, advice).cores)
                .with(
                        "rapidsVersion",
                        run.environment.rapidsVersions.stream().findFirst().orElse(null));
    }
}
