package io.embertap.protocol;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The numbers known of a finished task. Metrics have the names and units of Spark's REST API. */
public enum TaskColumn {
    STAGE_ID("stageId", Fold.NONE),
    STAGE_ATTEMPT_ID("stageAttemptId", Fold.NONE),
    TASK_ID("taskId", Fold.NONE),
    INDEX("index", Fold.NONE),
    /** Unlike the index, it is the same in every attempt of a stage. */
    PARTITION("partition", Fold.NONE),
    ATTEMPT("attempt", Fold.NONE),
    /** A position in {@link TaskEnds#executorIds()}. */
    EXECUTOR("executor", Fold.NONE),
    /** A {@link TaskOutcome} code. */
    OUTCOME("outcome", Fold.NONE),
    SPECULATIVE("speculative", Fold.NONE),
    LAUNCH_TIME("launchTime", Fold.NONE),

    DURATION("duration", Fold.SUM),
    GETTING_RESULT_TIME("gettingResultTime", Fold.SUM),
    EXECUTOR_DESERIALIZE_TIME("executorDeserializeTime", Fold.SUM),
    EXECUTOR_DESERIALIZE_CPU_TIME("executorDeserializeCpuTime", Fold.SUM),
    EXECUTOR_RUN_TIME("executorRunTime", Fold.SUM),
    EXECUTOR_CPU_TIME("executorCpuTime", Fold.SUM),
    RESULT_SIZE("resultSize", Fold.SUM),
    JVM_GC_TIME("jvmGcTime", Fold.SUM),
    RESULT_SERIALIZATION_TIME("resultSerializationTime", Fold.SUM),
    MEMORY_BYTES_SPILLED("memoryBytesSpilled", Fold.SUM),
    DISK_BYTES_SPILLED("diskBytesSpilled", Fold.SUM),
    PEAK_EXECUTION_MEMORY("peakExecutionMemory", Fold.SUM),
    INPUT_BYTES("inputBytes", Fold.SUM),
    INPUT_RECORDS("inputRecords", Fold.SUM),
    OUTPUT_BYTES("outputBytes", Fold.SUM),
    OUTPUT_RECORDS("outputRecords", Fold.SUM),
    SHUFFLE_REMOTE_BLOCKS_FETCHED("shuffleRemoteBlocksFetched", Fold.SUM),
    SHUFFLE_LOCAL_BLOCKS_FETCHED("shuffleLocalBlocksFetched", Fold.SUM),
    SHUFFLE_FETCH_WAIT_TIME("shuffleFetchWaitTime", Fold.SUM),
    SHUFFLE_REMOTE_BYTES_READ("shuffleRemoteBytesRead", Fold.SUM),
    SHUFFLE_REMOTE_BYTES_READ_TO_DISK("shuffleRemoteBytesReadToDisk", Fold.SUM),
    SHUFFLE_LOCAL_BYTES_READ("shuffleLocalBytesRead", Fold.SUM),
    SHUFFLE_READ_BYTES("shuffleReadBytes", Fold.SUM),
    SHUFFLE_READ_RECORDS("shuffleReadRecords", Fold.SUM),
    SHUFFLE_WRITE_BYTES("shuffleWriteBytes", Fold.SUM),
    SHUFFLE_WRITE_TIME("shuffleWriteTime", Fold.SUM),
    SHUFFLE_WRITE_RECORDS("shuffleWriteRecords", Fold.SUM),
    SHUFFLE_REMOTE_REQS_DURATION("shuffleRemoteReqsDuration", Fold.SUM),
    SHUFFLE_CORRUPT_MERGED_BLOCK_CHUNKS("shuffleCorruptMergedBlockChunks", Fold.SUM),
    SHUFFLE_MERGED_FETCH_FALLBACK_COUNT("shuffleMergedFetchFallbackCount", Fold.SUM),
    SHUFFLE_MERGED_REMOTE_BLOCKS_FETCHED("shuffleMergedRemoteBlocksFetched", Fold.SUM),
    SHUFFLE_MERGED_LOCAL_BLOCKS_FETCHED("shuffleMergedLocalBlocksFetched", Fold.SUM),
    SHUFFLE_MERGED_REMOTE_CHUNKS_FETCHED("shuffleMergedRemoteChunksFetched", Fold.SUM),
    SHUFFLE_MERGED_LOCAL_CHUNKS_FETCHED("shuffleMergedLocalChunksFetched", Fold.SUM),
    SHUFFLE_MERGED_REMOTE_BYTES_READ("shuffleMergedRemoteBytesRead", Fold.SUM),
    SHUFFLE_MERGED_LOCAL_BYTES_READ("shuffleMergedLocalBytesRead", Fold.SUM),
    SHUFFLE_MERGED_REMOTE_REQS_DURATION("shuffleMergedRemoteReqsDuration", Fold.SUM),

    // The RAPIDS accumulators, under RAPIDS' names. Times are milliseconds.
    GPU_TIME("gpuTime", Fold.SUM),
    GPU_SEMAPHORE_WAIT("gpuSemaphoreWait", Fold.SUM),
    GPU_RETRY_BLOCK_TIME("gpuRetryBlockTime", Fold.SUM),
    GPU_RETRY_COMPUTATION_TIME("gpuRetryComputationTime", Fold.SUM),
    GPU_SPILL_TO_HOST_TIME("gpuSpillToHostTime", Fold.SUM),
    GPU_SPILL_TO_DISK_TIME("gpuSpillToDiskTime", Fold.SUM),
    GPU_READ_SPILL_FROM_HOST_TIME("gpuReadSpillFromHostTime", Fold.SUM),
    GPU_READ_SPILL_FROM_DISK_TIME("gpuReadSpillFromDiskTime", Fold.SUM),
    GPU_RETRY_COUNT("gpuRetryCount", Fold.SUM),
    GPU_SPLIT_AND_RETRY_COUNT("gpuSplitAndRetryCount", Fold.SUM),
    GPU_SPILL_TO_HOST_BYTES("gpuSpillToHostBytes", Fold.SUM),
    GPU_SPILL_TO_DISK_BYTES("gpuSpillToDiskBytes", Fold.SUM),
    GPU_DISK_WRITE_SAVED_BYTES("gpuDiskWriteSavedBytes", Fold.SUM),
    GPU_MAX_TASK_FOOTPRINT("gpuMaxTaskFootprint", Fold.MAX),
    GPU_MAX_DEVICE_MEMORY_BYTES("gpuMaxDeviceMemoryBytes", Fold.MAX),
    GPU_MAX_HOST_MEMORY_BYTES("gpuMaxHostMemoryBytes", Fold.MAX),
    GPU_MAX_DISK_MEMORY_BYTES("gpuMaxDiskMemoryBytes", Fold.MAX),
    GPU_MAX_PAGEABLE_MEMORY_BYTES("gpuMaxPageableMemoryBytes", Fold.MAX),
    GPU_MAX_PINNED_MEMORY_BYTES("gpuMaxPinnedMemoryBytes", Fold.MAX),
    GPU_MAX_CONCURRENT_TASKS("gpuMaxConcurrentGpuTasks", Fold.MAX),
    GPU_MAX_WAITING_TASKS("gpuOnGpuTasksWaitingGPUMaxCount", Fold.MAX);

    /** How the values of many tasks combine. */
    public enum Fold {
        NONE,
        SUM,
        MAX
    }

    public static final List<TaskColumn> ALL = Collections.unmodifiableList(Arrays.asList(values()));

    private static final Map<String, TaskColumn> BY_NAME = new HashMap<>();

    static {
        for (TaskColumn column : ALL) {
            BY_NAME.put(column.wireName, column);
        }
    }

    public final String wireName;
    public final Fold fold;
    public final boolean gpu;

    TaskColumn(String wireName, Fold fold) {
        this.wireName = wireName;
        this.fold = fold;
        this.gpu = wireName.startsWith("gpu");
    }

    public static @Nullable TaskColumn named(String wireName) {
        return BY_NAME.get(wireName);
    }

    /** The column's place in a row. Totals are stored in this order, so a new column goes last. */
    @SuppressWarnings("EnumOrdinal")
    public int slot() {
        return ordinal();
    }
}
