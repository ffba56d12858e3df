package io.embertap.tuning.rule;

/** The Spark properties that more than one rule reads or advises. */
public final class Keys {
    public static final String SHUFFLE_PARTITIONS = "spark.sql.shuffle.partitions";
    public static final String DEFAULT_PARALLELISM = "spark.default.parallelism";
    public static final String MAX_PARTITION_BYTES = "spark.sql.files.maxPartitionBytes";
    public static final String MIN_FILE_PARTITIONS = "spark.sql.files.minPartitionNum";
    public static final String ADAPTIVE = "spark.sql.adaptive.enabled";
    public static final String COALESCE = "spark.sql.adaptive.coalescePartitions.enabled";
    public static final String INITIAL_PARTITIONS = "spark.sql.adaptive.coalescePartitions.initialPartitionNum";
    public static final String MIN_PARTITION_SIZE = "spark.sql.adaptive.coalescePartitions.minPartitionSize";
    public static final String PARALLELISM_FIRST = "spark.sql.adaptive.coalescePartitions.parallelismFirst";
    public static final String ADVISORY_SIZE = "spark.sql.adaptive.advisoryPartitionSizeInBytes";
    public static final String OPEN_COST = "spark.sql.files.openCostInBytes";
    public static final String SKEW_JOIN = "spark.sql.adaptive.skewJoin.enabled";
    public static final String FORCE_SKEW_JOIN = "spark.sql.adaptive.forceOptimizeSkewedJoin";
    public static final String SKEW_THRESHOLD = "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes";
    public static final String BROADCAST_THRESHOLD = "spark.sql.autoBroadcastJoinThreshold";
    public static final String ADAPTIVE_BROADCAST_THRESHOLD = "spark.sql.adaptive.autoBroadcastJoinThreshold";
    public static final String EXECUTOR_CORES = "spark.executor.cores";
    public static final String EXECUTOR_MEMORY = "spark.executor.memory";
    public static final String DRIVER_MEMORY = "spark.driver.memory";
    public static final String OFF_HEAP_ENABLED = "spark.memory.offHeap.enabled";
    public static final String OFF_HEAP_SIZE = "spark.memory.offHeap.size";
    public static final String PYTHON_MEMORY = "spark.executor.pyspark.memory";
    public static final String MAX_RESULT_SIZE = "spark.driver.maxResultSize";
    public static final String BROADCAST_TIMEOUT = "spark.sql.broadcastTimeout";
    public static final String TASK_CPUS = "spark.task.cpus";
    public static final String SERIALIZER = "spark.serializer";
    public static final String SHUFFLE_MANAGER = "spark.shuffle.manager";
    public static final String EXECUTOR_GPUS = "spark.executor.resource.gpu.amount";
    public static final String TASK_GPUS = "spark.task.resource.gpu.amount";
    public static final String PINNED_POOL = "spark.rapids.memory.pinnedPool.size";
    public static final String GPU_TASKS = "spark.rapids.sql.concurrentGpuTasks";
    public static final String GPU_BATCH_SIZE = "spark.rapids.sql.batchSizeBytes";

    private Keys() {}
}
