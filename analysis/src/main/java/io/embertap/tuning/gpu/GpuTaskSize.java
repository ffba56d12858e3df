package io.embertap.tuning.gpu;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.GPU_MAX_DEVICE_MEMORY_BYTES;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_BYTES;
import static java.util.Objects.requireNonNull;

import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.profile.QueryFacts;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.Keys;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TunedStage;
import io.embertap.tuning.rule.TuningRule;
import java.util.Objects;

/** Makes tasks large enough to fill a GPU, and no larger than one batch. */
public final class GpuTaskSize implements TuningRule {
    private static final long SMALL_SCAN_BYTES = 128 * MIB;
    private static final long SMALL_SHUFFLE_BYTES = 16 * MIB;
    private static final long MAX_SPLIT = 4 * GIB;
    private static final long MAX_BATCH = Integer.MAX_VALUE;

    @Override
    public void judge(TunedRun run, Advice advice) {
        if (!run.rapids()) {
            return;
        }
        fitBatches(run, advice);
        if (Rapids.shortOfMemory(run)) {
            return;
        }
        // One setting governs every scan, so the largest task of any decides.
        long largestScan = run.stages.stream()
                .filter(TunedStage::scansFiles)
                .mapToLong(stage -> stage.largest(INPUT_BYTES))
                .max()
                .orElse(0);
        long peak = run.total(GPU_MAX_DEVICE_MEMORY_BYTES);
        boolean roomMeasured = peak > 0 && 3 * peak <= Rapids.pool(run);
        for (TunedStage stage : run.heavyStages()) {
            if (stage.tasks >= 4L * run.slots
                    && stage.scansFiles()
                    && largestScan > 0
                    && largestScan <= SMALL_SCAN_BYTES / 2) {
                long size = Math.min(MAX_SPLIT, stage.maxPartitionBytes() * (SMALL_SCAN_BYTES / largestScan));
                // Splits below Spark's default may be what cured a shortage of memory.
                if (size > stage.maxPartitionBytes()
                        && (roomMeasured || stage.maxPartitionBytes() >= SMALL_SCAN_BYTES)) {
                    advice.propose(small(stage, largestScan).setSize(Keys.MAX_PARTITION_BYTES, size));
                }
            } else if (stage.tasks >= 4L * run.slots
                    && stage.readsSqlShuffle()
                    && !stage.keepsStreamingState()
                    && stage.largest(SHUFFLE_READ_BYTES) < SMALL_SHUFFLE_BYTES) {
                advice.propose(merge(run, stage));
            }
        }
        long batch = run.settings.bytes(Keys.GPU_BATCH_SIZE, 1, Rapids.DEFAULT_BATCH);
        if (!advice.names(Keys.GPU_TASKS)
                && batch <= Rapids.DEFAULT_BATCH
                && largestScan >= batch / 4
                && roomMeasured) {
            advice.propose(new Change(
                            "Tasks read up to " + Words.bytes(largestScan) + " and used at most " + Words.bytes(peak)
                                    + " of the GPU. Larger batches run faster.",
                            new Evidence()
                                    .with("largestInputBytes", largestScan)
                                    .with("maxDeviceMemoryBytes", peak))
                    .setSize(Keys.GPU_BATCH_SIZE, Math.min(MAX_BATCH, 2 * batch)));
        }
    }

    private static Change merge(TunedRun run, TunedStage stage) {
        Change change = small(stage, stage.largest(SHUFFLE_READ_BYTES));
        if (!stage.adaptive()) {
            change.set(Keys.ADAPTIVE, true);
        }
        if (!stage.settings.flag(Keys.COALESCE, true)) {
            change.set(Keys.COALESCE, true);
        }
        if (stage.settings.text(Keys.ADVISORY_SIZE) == null) {
            change.setSize(Keys.ADVISORY_SIZE, 128 * MIB);
        }
        if (!run.sparkAtLeast(3, 2)) {
            return change.set("spark.sql.adaptive.coalescePartitions.minPartitionNum", run.slots);
        }
        if (stage.settings.text(Keys.MIN_PARTITION_SIZE) != null) {
            return change;
        }
        long advisory = stage.settings.bytes(Keys.ADVISORY_SIZE, 1, 128 * MIB);
        if (stage.total(SHUFFLE_READ_BYTES) / run.slots >= advisory) {
            change.set(Keys.PARALLELISM_FIRST, false);
        }
        return change.setSize(Keys.MIN_PARTITION_SIZE, 4 * MIB);
    }

    private static void fitBatches(TunedRun run, Advice advice) {
        QueryFacts.In<Long> exchange = run.queries.exchangeBytes;
        long batch = Math.max(MIB, advice.settings().bytes(Keys.GPU_BATCH_SIZE, 1, Rapids.DEFAULT_BATCH));
        long needed = exchange == null ? 0 : (exchange.fact() + batch - 1) / batch;
        run.stages.stream()
                .filter(stage -> exchange != null
                        && Objects.equals(stage.stage.sqlId, exchange.sqlId())
                        && stage.readsSqlShuffle())
                .filter(stage -> !stage.keepsStreamingState() && needed > stage.sqlPartitions())
                .findFirst()
                .ifPresent(stage -> advice.propose(new Change(
                                "A shuffle of "
                                        + Words.bytes(requireNonNull(exchange).fact())
                                        + " leaves each task more than one batch of " + Words.bytes(batch) + ".",
                                stage.evidence().with("exchangeBytes", exchange.fact()))
                        .set(stage.sqlPartitionSetting(), needed)
                        .in(stage)));
    }

    private static Change small(TunedStage stage, long bytes) {
        return new Change(
                        "The " + stage.tasks + " tasks of " + stage.name() + " read at most " + Words.bytes(bytes)
                                + " each. A GPU is faster on a few large batches.",
                        stage.evidence().with("largestTaskBytes", bytes))
                .in(stage);
    }
}
