package io.embertap.listener;

import io.embertap.listener.support.Getter;
import io.embertap.protocol.GpuValues;
import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.TaskEnds;
import io.embertap.protocol.TaskOutcome;
import java.util.Arrays;
import org.apache.spark.Resubmitted$;
import org.apache.spark.Success$;
import org.apache.spark.TaskCommitDenied;
import org.apache.spark.TaskEndReason;
import org.apache.spark.TaskKilled;
import org.apache.spark.executor.ShuffleReadMetrics;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.AccumulableInfo;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.TaskInfo;
import scala.Option;

/** Copies the numbers of one task end into a reused row. */
final class TaskRow {
    private static final Getter ACCUMULABLES = Getter.of(TaskInfo.class, "accumulables");

    /** Walking a task's accumulables costs more than all the rest, so an app that shows no GPU is only spot-checked. */
    private static final int GPU_SPOT_CHECK_EVERY = 256;

    private final long[] row = new long[TaskColumn.ALL.size()];
    private boolean hasMergedMetrics = true;
    private boolean usesGpu;
    private long tasks;

    TaskRow(boolean usesGpu) {
        this.usesGpu = usesGpu;
    }

    /** Sorts the reasons as Spark's own status store does. */
    static TaskOutcome outcome(TaskEndReason reason) {
        if (reason instanceof Success$) {
            return TaskOutcome.SUCCEEDED;
        } else if (reason instanceof TaskKilled || reason instanceof TaskCommitDenied) {
            return TaskOutcome.KILLED;
        }
        return reason instanceof Resubmitted$ ? TaskOutcome.RESUBMITTED : TaskOutcome.FAILED;
    }

    /** The returned row is valid until the next call. */
    long[] fill(SparkListenerTaskEnd event, TaskOutcome outcome) {
        Arrays.fill(row, TaskEnds.UNKNOWN);
        TaskInfo task = event.taskInfo();
        set(TaskColumn.STAGE_ID, event.stageId());
        set(TaskColumn.STAGE_ATTEMPT_ID, event.stageAttemptId());
        set(TaskColumn.TASK_ID, task.taskId());
        set(TaskColumn.INDEX, task.index());
        set(TaskColumn.PARTITION, task.partitionId());
        set(TaskColumn.ATTEMPT, task.attemptNumber());
        set(TaskColumn.OUTCOME, outcome.code);
        set(TaskColumn.SPECULATIVE, task.speculative() ? 1 : 0);
        set(TaskColumn.LAUNCH_TIME, task.launchTime());
        if (outcome == TaskOutcome.RESUBMITTED) {
            return row;
        }
        if (task.finishTime() > 0) {
            set(TaskColumn.DURATION, task.finishTime() - task.launchTime());
            set(
                    TaskColumn.GETTING_RESULT_TIME,
                    task.gettingResultTime() > 0 ? task.finishTime() - task.gettingResultTime() : 0);
        }
        if (event.taskMetrics() != null) {
            copyMetrics(event.taskMetrics());
            copyShuffleRead(event.taskMetrics().shuffleReadMetrics());
        }
        if (usesGpu || tasks++ % GPU_SPOT_CHECK_EVERY == 0) {
            copyGpu(task);
        }
        return row;
    }

    private void copyMetrics(TaskMetrics metrics) {
        set(TaskColumn.EXECUTOR_DESERIALIZE_TIME, metrics.executorDeserializeTime());
        set(TaskColumn.EXECUTOR_DESERIALIZE_CPU_TIME, metrics.executorDeserializeCpuTime());
        set(TaskColumn.EXECUTOR_RUN_TIME, metrics.executorRunTime());
        set(TaskColumn.EXECUTOR_CPU_TIME, metrics.executorCpuTime());
        set(TaskColumn.RESULT_SIZE, metrics.resultSize());
        set(TaskColumn.JVM_GC_TIME, metrics.jvmGCTime());
        set(TaskColumn.RESULT_SERIALIZATION_TIME, metrics.resultSerializationTime());
        set(TaskColumn.MEMORY_BYTES_SPILLED, metrics.memoryBytesSpilled());
        set(TaskColumn.DISK_BYTES_SPILLED, metrics.diskBytesSpilled());
        set(TaskColumn.PEAK_EXECUTION_MEMORY, metrics.peakExecutionMemory());
        set(TaskColumn.INPUT_BYTES, metrics.inputMetrics().bytesRead());
        set(TaskColumn.INPUT_RECORDS, metrics.inputMetrics().recordsRead());
        set(TaskColumn.OUTPUT_BYTES, metrics.outputMetrics().bytesWritten());
        set(TaskColumn.OUTPUT_RECORDS, metrics.outputMetrics().recordsWritten());
        set(TaskColumn.SHUFFLE_WRITE_BYTES, metrics.shuffleWriteMetrics().bytesWritten());
        set(TaskColumn.SHUFFLE_WRITE_TIME, metrics.shuffleWriteMetrics().writeTime());
        set(TaskColumn.SHUFFLE_WRITE_RECORDS, metrics.shuffleWriteMetrics().recordsWritten());
    }

    private void copyShuffleRead(ShuffleReadMetrics read) {
        set(TaskColumn.SHUFFLE_REMOTE_BLOCKS_FETCHED, read.remoteBlocksFetched());
        set(TaskColumn.SHUFFLE_LOCAL_BLOCKS_FETCHED, read.localBlocksFetched());
        set(TaskColumn.SHUFFLE_FETCH_WAIT_TIME, read.fetchWaitTime());
        set(TaskColumn.SHUFFLE_REMOTE_BYTES_READ, read.remoteBytesRead());
        set(TaskColumn.SHUFFLE_REMOTE_BYTES_READ_TO_DISK, read.remoteBytesReadToDisk());
        set(TaskColumn.SHUFFLE_LOCAL_BYTES_READ, read.localBytesRead());
        set(TaskColumn.SHUFFLE_READ_BYTES, read.totalBytesRead());
        set(TaskColumn.SHUFFLE_READ_RECORDS, read.recordsRead());
        if (hasMergedMetrics) {
            try {
                copyMerged(read);
            } catch (NoSuchMethodError beforeSpark34) {
                hasMergedMetrics = false;
            }
        }
    }

    private void copyMerged(ShuffleReadMetrics read) {
        set(TaskColumn.SHUFFLE_REMOTE_REQS_DURATION, read.remoteReqsDuration());
        set(TaskColumn.SHUFFLE_CORRUPT_MERGED_BLOCK_CHUNKS, read.corruptMergedBlockChunks());
        set(TaskColumn.SHUFFLE_MERGED_FETCH_FALLBACK_COUNT, read.mergedFetchFallbackCount());
        set(TaskColumn.SHUFFLE_MERGED_REMOTE_BLOCKS_FETCHED, read.remoteMergedBlocksFetched());
        set(TaskColumn.SHUFFLE_MERGED_LOCAL_BLOCKS_FETCHED, read.localMergedBlocksFetched());
        set(TaskColumn.SHUFFLE_MERGED_REMOTE_CHUNKS_FETCHED, read.remoteMergedChunksFetched());
        set(TaskColumn.SHUFFLE_MERGED_LOCAL_CHUNKS_FETCHED, read.localMergedChunksFetched());
        set(TaskColumn.SHUFFLE_MERGED_REMOTE_BYTES_READ, read.remoteMergedBytesRead());
        set(TaskColumn.SHUFFLE_MERGED_LOCAL_BYTES_READ, read.localMergedBytesRead());
        set(TaskColumn.SHUFFLE_MERGED_REMOTE_REQS_DURATION, read.remoteMergedReqsDuration());
    }

    private void copyGpu(TaskInfo task) {
        for (AccumulableInfo accumulable : ACCUMULABLES.list(task, AccumulableInfo.class, Integer.MAX_VALUE)) {
            Option<String> name = accumulable.name();
            if (name.isDefined()
                    && name.get().startsWith("gpu")
                    && accumulable.update().isDefined()) {
                TaskColumn column = TaskColumn.named(name.get());
                if (column != null) {
                    usesGpu = true;
                    set(column, GpuValues.parse(accumulable.update().get()));
                }
            }
        }
    }

    private void set(TaskColumn column, long value) {
        row[column.slot()] = value;
    }
}
