package io.embertap.tuning;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.GPU_MAX_CONCURRENT_TASKS;
import static io.embertap.protocol.TaskColumn.GPU_MAX_DEVICE_MEMORY_BYTES;
import static io.embertap.protocol.TaskColumn.GPU_MAX_HOST_MEMORY_BYTES;
import static io.embertap.protocol.TaskColumn.GPU_RETRY_COMPUTATION_TIME;
import static io.embertap.protocol.TaskColumn.GPU_RETRY_COUNT;
import static io.embertap.protocol.TaskColumn.GPU_SEMAPHORE_WAIT;
import static io.embertap.protocol.TaskColumn.GPU_SPILL_TO_HOST_TIME;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_BYTES;
import static io.embertap.protocol.TaskColumn.SHUFFLE_WRITE_BYTES;
import static io.embertap.testing.ScriptedRun.SCAN;
import static io.embertap.testing.ScriptedRun.SHUFFLE;
import static io.embertap.tuning.RuleCase.run;
import static io.embertap.tuning.RuleCase.says;
import static io.embertap.tuning.RuleCase.silent;

import io.embertap.protocol.SqlCosts;
import io.embertap.protocol.TaskColumn;
import io.embertap.testing.ScriptedRun;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

final class GpuCases {
    private static final String RAPIDS = "spark.rapids.";
    private static final String TASKS = RAPIDS + "sql.concurrentGpuTasks";
    private static final String PINNED = RAPIDS + "memory.pinnedPool.size";
    private static final String TASK_GPU = "spark.task.resource.gpu.amount";
    private static final Map<TaskColumn, Long> RETRIES = Map.of(GPU_RETRY_COUNT, 2L, GPU_RETRY_COMPUTATION_TIME, 4000L);
    private static final Map<TaskColumn, Long> SHUFFLES = Map.of(SHUFFLE_WRITE_BYTES, 100 * MIB);
    private static final Map<TaskColumn, Long> READS = Map.of(INPUT_BYTES, GIB);

    private GpuCases() {}

    static List<RuleCase> all() {
        Consumer<SqlCosts> scan = QueryCases.files(false, 900, 200 * GIB, true);
        return List.of(
                silent(
                        "gpu_host_memory",
                        "a mode that only explains",
                        gpu(RAPIDS + "sql.mode", "explainOnly").work()),
                says(
                        "gpu_shuffle",
                        "never more bytes in flight, which count for each task",
                        gpu(
                                        "spark.shuffle.manager",
                                        "com.nvidia.spark.rapids.spark355.RapidsShuffleManager",
                                        "spark.emr.releaseLabel",
                                        "emr-7",
                                        "spark.executor.memoryOverhead",
                                        "30g")
                                .executors(4, 16)
                                .work(SHUFFLES),
                        RAPIDS + "shuffle.multiThreaded.reader.threads=28",
                        RAPIDS + "shuffle.multiThreaded.writer.threads=28"),
                says("gpu_memory_pressure", "retries", gpu(TASKS, "4").work(RETRIES), TASKS + "=3"),
                says(
                        "gpu_memory_pressure",
                        "spill, with one task on the GPU",
                        gpu(TASKS, "1").work(Map.of(GPU_SPILL_TO_HOST_TIME, 4000L)),
                        RAPIDS + "sql.batchSizeBytes=512m"),
                says(
                        "gpu_memory_pressure",
                        "a failure after a shuffle",
                        gpu(TASKS, "4")
                                .stage(200, SHUFFLE, 9000, Map.of(SHUFFLE_READ_BYTES, GIB))
                                .taskFails("com.nvidia.spark.rapids.jni.GpuRetryOOM", null),
                        TASKS + "=2",
                        RAPIDS + "sql.batchSizeBytes=512m",
                        "spark.sql.shuffle.partitions=400"),
                silent(
                        "gpu_memory_pressure",
                        "a few cheap retries",
                        gpu(TASKS, "4").work(Map.of(GPU_RETRY_COUNT, 1L, GPU_RETRY_COMPUTATION_TIME, 20L))),
                says(
                        "gpu_concurrency",
                        "waits, with memory to spare",
                        gpu(TASKS, "2").work(waits(6 * GIB)),
                        TASKS + "=3"),
                says(
                        "gpu_concurrency",
                        "an old version's default",
                        run().rapids("22.04.0").work(),
                        TASKS + "=2"),
                silent(
                        "gpu_concurrency",
                        "waits, with the memory full",
                        gpu(TASKS, "2").work(waits(12 * GIB))),
                silent(
                        "gpu_concurrency",
                        "waits for a GPU that is busy",
                        gpu(TASKS, "2").work(waits(GIB)).gpu(40, 97)),
                silent(
                        "gpu_concurrency",
                        "a version that adapts",
                        run(TASKS, "2").rapids("25.08.0").work(waits(GIB))),
                says(
                        "gpu_host_memory",
                        "nothing pinned, in a container",
                        gpu().work(),
                        PINNED + "=1g",
                        "spark.executor.memoryOverhead=3g"),
                says(
                        "gpu_host_memory",
                        "out of the heap on a full node",
                        gpu("spark.executor.memory", "12g")
                                .onNodes(null, 4, 15 * GIB, 1)
                                .work()
                                .heapPeak(GIB),
                        PINNED + "=1g",
                        "spark.executor.memory=9728m",
                        "spark.executor.memoryOverhead=4g"),
                silent(
                        "gpu_host_memory",
                        "enough pinned",
                        gpu(PINNED, "4g").work(Map.of(GPU_MAX_HOST_MEMORY_BYTES, 3 * GIB))),
                says(
                        "gpu_task_size",
                        "small scans",
                        gpu().stage(200, SCAN, 900, Map.of(INPUT_BYTES, 16 * MIB)),
                        "spark.sql.files.maxPartitionBytes=1g"),
                says(
                        "gpu_task_size",
                        "small shuffles",
                        gpu().stage(200, SHUFFLE, 900, Map.of(SHUFFLE_READ_BYTES, MIB)),
                        "spark.sql.adaptive.advisoryPartitionSizeInBytes=128m",
                        "spark.sql.adaptive.coalescePartitions.minPartitionSize=4m"),
                says(
                        "gpu_task_size",
                        "small shuffles that add up to a full task for each slot",
                        gpu().stage(400, SHUFFLE, 900, Map.of(SHUFFLE_READ_BYTES, 8 * MIB)),
                        "spark.sql.adaptive.advisoryPartitionSizeInBytes=128m",
                        "spark.sql.adaptive.coalescePartitions.minPartitionSize=4m",
                        "spark.sql.adaptive.coalescePartitions.parallelismFirst=false"),
                silent(
                        "gpu_task_size",
                        "splits made small on purpose",
                        gpu("spark.sql.files.maxPartitionBytes", "32m")
                                .stage(200, SCAN, 900, Map.of(INPUT_BYTES, 16 * MIB))),
                says(
                        "gpu_memory_pressure",
                        "a version that adapts",
                        run().rapids("25.10.0").work(RETRIES).work(Map.of(GPU_MAX_CONCURRENT_TASKS, 4L)),
                        TASKS + "=3",
                        TASKS + ".dynamic=false"),
                says(
                        "gpu_memory_pressure",
                        "files that cannot be split",
                        gpu(TASKS, "4")
                                .stage(200, SCAN, 20_000, Map.of(INPUT_BYTES, GIB, GPU_RETRY_COMPUTATION_TIME, 4000L)),
                        TASKS + "=3"),
                silent(
                        "gpu_concurrency",
                        "set by hand, with no peak known",
                        gpu(TASKS, "1").work(waits(0))),
                silent(
                        "gpu_host_memory",
                        "a container that was killed",
                        gpu().work().executorDies("Container killed by YARN for exceeding memory limits.")),
                silent(
                        "gpu_shuffle",
                        "a jar that YARN hands out",
                        run(
                                        "spark.plugins",
                                        "com.nvidia.spark.SQLPlugin",
                                        "spark.yarn.dist.jars",
                                        "rapids-4-spark_2.12-25.02.0.jar")
                                .work(SHUFFLES)),
                says(
                        "gpu_task_size",
                        "more than a batch for each task",
                        gpu().stage(200, SHUFFLE, 9000, Map.of(SHUFFLE_READ_BYTES, GIB))
                                .query(costs -> costs.exchangeBytes = 700 * GIB),
                        "spark.sql.shuffle.partitions=700"),
                says(
                        "gpu_task_size",
                        "room for larger batches",
                        gpu().stage(200, SCAN, 9000, Map.of(INPUT_BYTES, GIB, GPU_MAX_DEVICE_MEMORY_BYTES, 3 * GIB)),
                        RAPIDS + "sql.batchSizeBytes=2147483647b"),
                silent(
                        "gpu_task_size",
                        "one task to a core",
                        gpu().stage(16, SCAN, 900, Map.of(INPUT_BYTES, 16 * MIB))),
                says(
                        "gpu_shuffle",
                        "Spark's own manager",
                        gpu().executors(2, 16).work(SHUFFLES),
                        "spark.shuffle.manager=com.nvidia.spark.rapids.spark355.RapidsShuffleManager",
                        RAPIDS + "shuffle.multiThreaded.reader.threads=24",
                        RAPIDS + "shuffle.multiThreaded.writer.threads=24"),
                silent(
                        "gpu_shuffle",
                        "a jar that would come too late",
                        fetched().work(SHUFFLES)),
                silent(
                        "gpu_shuffle",
                        "on Dataproc Serverless",
                        gpu("spark.master", "dataproc").executors(2, 16).work(SHUFFLES)),
                silent(
                        "gpu_shuffle",
                        "another manager",
                        gpu("spark.shuffle.manager", "org.apache.celeborn.SparkShuffleManager")
                                .work(SHUFFLES)),
                says(
                        "gpu_readers",
                        "large executors in a cloud",
                        gpu("spark.dataproc.engine", "x")
                                .executors(2, 16)
                                .work(READS)
                                .query(scan)
                                .query(scan),
                        RAPIDS + "sql.multiThreadedRead.numThreads=80",
                        RAPIDS + "filecache.enabled=true"),
                silent("gpu_readers", "small executors", gpu().work(READS)),
                says(
                        "gpu_scheduling",
                        "a whole GPU for each task",
                        gpu(TASK_GPU, "1").work(),
                        TASK_GPU + "=0.001",
                        "spark.locality.wait=0"),
                says(
                        "gpu_scheduling",
                        "no GPU asked for",
                        gpu(
                                        "spark.master",
                                        "k8s://https://cluster",
                                        "spark.executor.resource.gpu.discoveryScript",
                                        "/opt/gpus.sh",
                                        "spark.locality.wait",
                                        "0s")
                                .work(),
                        "spark.executor.resource.gpu.amount=1",
                        TASK_GPU + "=0.001",
                        "spark.executor.resource.gpu.vendor=nvidia.com"),
                silent(
                        "gpu_scheduling",
                        "a share for each core",
                        gpu(TASK_GPU, "0.25", "spark.locality.wait", "0").work()),
                silent(
                        "gpu_scheduling",
                        "local mode",
                        gpu("spark.master", "local[4]", TASK_GPU, "1").work()),
                says(
                        "gpu_compatibility",
                        "Dataproc",
                        gpu("spark.dataproc.enhanced.execution.enabled", "false")
                                .work(),
                        "spark.dataproc.enhanced.optimizer.enabled=false"),
                says(
                        "gpu_compatibility",
                        "EMR, with options of the driver's own",
                        gpu("spark.emr.id", "x", "spark.driver.extraJavaOptions", "-Da=b")
                                .work(),
                        "spark.executor.extraJavaOptions=-XX:-UseTransparentHugePages"),
                says(
                        "gpu_compatibility",
                        "Kryo",
                        gpu(
                                        "spark.serializer",
                                        "org.apache.spark.serializer.KryoSerializer",
                                        "spark.kryo.registrator",
                                        "a.Own")
                                .work(),
                        "spark.kryo.registrator=a.Own,com.nvidia.spark.rapids.GpuKryoRegistrator",
                        "spark.kryoserializer.buffer.max=512m"),
                silent(
                        "gpu_compatibility",
                        "options that must not be replaced",
                        gpu("spark.emr.id", "x", "spark.executor.extraJavaOptions", "-Da=b")
                                .work()),
                says("gpu_setup", "a jar that comes too late", fetched().work(SHUFFLES), "gpu_setup"),
                silent(
                        "gpu_setup",
                        "a late jar on Dataproc Serverless",
                        run(
                                        "spark.master",
                                        "dataproc",
                                        "spark.plugins",
                                        "com.nvidia.spark.SQLPlugin",
                                        "spark.jars",
                                        "gs://jars/rapids-4-spark_2.12-25.02.0.jar")
                                .work(SHUFFLES)),
                says(
                        "gpu_setup",
                        "two jars",
                        gpu("spark.jars", "rapids-4-spark_2.12-24.10.1.jar").work(),
                        "gpu_setup"),
                silent(
                        "gpu_setup",
                        "a shared GPU that is large enough",
                        gpu(RAPIDS + "memory.gpu.allocFraction", "0.3").work()),
                says(
                        "gpu_fallback",
                        "a UDF",
                        gpu().work().query(costs -> costs.cpuFallbacks.add("BatchEvalPython")),
                        "gpu_fallback"),
                silent("gpu_fallback", "all on the GPU", gpu().work().query(scan)),
                says("gpu_idle", "while tasks run", gpu().work().gpu(40, 2), "gpu_idle"),
                silent("gpu_idle", "while the app starts", gpu().work().gpu(10, 0)),
                silent(
                        "gpu_idle",
                        "under MIG, which reports no utilisation",
                        gpu().work().gpu(40, null)),
                silent("gpu_idle", "with busy spells", gpu().work().gpu(30, 0).gpu(10, 90)),
                says("gpu_throttled", "by heat", gpu().work().gpu(40, 90, "thermal"), "gpu_throttled"),
                silent("gpu_throttled", "at its power cap", gpu().work().gpu(40, 100, "power_cap")));
    }

    private static ScriptedRun gpu(String... settings) {
        return run(settings).rapids("25.02.0");
    }

    private static ScriptedRun fetched() {
        return run(
                "spark.plugins",
                "com.nvidia.spark.SQLPlugin",
                "spark.jars",
                "s3://jars/rapids-4-spark_2.12-25.02.0.jar");
    }

    private static Map<TaskColumn, Long> waits(long peakBytes) {
        return Map.of(GPU_SEMAPHORE_WAIT, 10_000L, GPU_MAX_DEVICE_MEMORY_BYTES, peakBytes);
    }
}
