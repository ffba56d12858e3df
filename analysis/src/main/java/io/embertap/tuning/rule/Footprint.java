package io.embertap.tuning.rule;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.driver.config.Sizes.MIB;
import static java.util.Objects.requireNonNullElse;

import io.embertap.driver.app.Platform;
import io.embertap.driver.app.ProcessSizes;
import io.embertap.driver.config.SparkSettings;
import io.embertap.finding.Evidence;
import io.embertap.profile.Machine;
import io.embertap.tuning.shape.Limits;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The memory of one process under the advice so far, and the room that it has to grow. */
public final class Footprint {
    public static final String HEAP_PEAK = "JVMHeapMemory";

    private static final long LEAST_HEAP = 512 * MIB;

    public final String heapKey;
    public final String overheadKey;
    public final long heap;
    public final int cores;
    private final TunedRun run;
    private final SparkSettings settings;
    private final String role;
    private final boolean runsTasks;
    private final @Nullable Machine machine;

    private Footprint(TunedRun run, Advice advice, String role, boolean runsTasks) {
        this.run = run;
        this.role = role;
        this.runsTasks = runsTasks;
        settings = advice.settings();
        heapKey = "spark." + role + ".memory";
        overheadKey = "spark." + role + ".memoryOverhead";
        heap = ProcessSizes.heap(settings, role);
        long seenCores = runsTasks ? run.shape.executorCores() : settings.number("spark.driver.cores", 1);
        cores = (int) Math.max(
                1,
                runsTasks && advice.names(Keys.EXECUTOR_CORES)
                        ? settings.number(Keys.EXECUTOR_CORES, seenCores)
                        : seenCores);
        // A driver in a container runs on a worker.
        boolean onWorker = runsTasks || run.profile.run().app.placement.driverInCluster;
        machine = onWorker ? run.shape.worker() : run.shape.driver();
    }

    /** Of the process that runs tasks, which in local mode is the driver. */
    public static Footprint ofExecutor(TunedRun run, Advice advice) {
        return new Footprint(run, advice, run.shape.local() ? "driver" : "executor", true);
    }

    public static Footprint ofDriver(TunedRun run, Advice advice) {
        return new Footprint(run, advice, "driver", run.shape.local());
    }

    /** The same process as it really ran, before any advice. */
    public Footprint asRun() {
        return new Footprint(run, new Advice(run), role, runsTasks);
    }

    public long overhead() {
        return overheadAt(heap);
    }

    public long total() {
        return totalAt(heap);
    }

    /** What it takes of its node with another heap. */
    public long totalAt(long otherHeap) {
        long pinned = run.shape.contained() ? 0 : settings.bytes(Keys.PINNED_POOL, 1, 0);
        return otherHeap
                + overheadAt(otherHeap)
                + (runsTasks ? ProcessSizes.forTasks(settings, run.shape.manager()) + pinned : 0);
    }

    /** The most that one process can have, or {@link Limits#UNKNOWN}. */
    public long limit() {
        return run.limits.mostMemory(machine, cores) / processesByGpu();
    }

    /** The most that it can have without leaving some of its node's cores unused. */
    public long fairLimit() {
        boolean shared = runsTasks && !run.shape.local() && run.shape.platform().nodes != Platform.Nodes.SERVERLESS;
        return machine == null || !shared
                ? limit()
                : Math.min(limit(), run.limits.mostMemory(machine, cores) / Math.max(1, machine.cores() / cores));
    }

    /** Whether its node is sure to refuse it. {@link #limit} keeps back a reserve that is only a guess. */
    public boolean tooLargeToStart() {
        return machine != null
                && total() > requireNonNullElse(machine.containerBytes(), machine.memoryBytes()) / processesByGpu();
    }

    /** The wanted heap in round figures, or as much of it as keeps the process within a limit. */
    public long heapWithin(long wanted, long limit) {
        long size = round(Math.max(LEAST_HEAP, wanted));
        size = run.limits.heapMayGrow() ? size : Math.min(size, heap);
        while (size > LEAST_HEAP && totalAt(size) > limit) {
            size = Math.max(LEAST_HEAP, (size - Math.max(1, (totalAt(size) - limit) / 2)) / (64 * MIB) * (64 * MIB));
        }
        return size;
    }

    /** The wanted heap, if it can be at least a tenth larger than it is. */
    public OptionalLong largerHeap(long wanted, long limit) {
        long size = heapWithin(wanted, limit);
        return size >= 1.1 * heap ? OptionalLong.of(size) : OptionalLong.empty();
    }

    /** A sentence to add to advice that makes the process larger. */
    public String caveat() {
        return limit() == Limits.UNKNOWN
                ? " The size of the nodes is not known, so check that they have the room."
                : "";
    }

    public Evidence evidence() {
        Footprint measured = asRun();
        return new Evidence()
                .with("heapBytes", measured.heap)
                .with("overheadBytes", run.shape.contained() ? measured.overhead() : null)
                .with("limitBytes", limit() == Limits.UNKNOWN ? null : limit());
    }

    /** Rounds up, in steps that are coarse enough for advice not to move with each new peak. */
    public static long round(long bytes) {
        long step = bytes <= 2 * GIB ? 256 * MIB : GIB;
        return (bytes + step - 1) / step * step;
    }

    /** RAPIDS runs one executor on each GPU, so a larger one would leave a GPU unused. */
    private int processesByGpu() {
        return machine != null && runsTasks && run.rapids() && !run.shape.local() ? Math.max(1, machine.gpus()) : 1;
    }

    private long overheadAt(long otherHeap) {
        return run.shape.contained() ? ProcessSizes.overhead(settings, run.shape.platform(), role, otherHeap) : 0;
    }
}
