package io.embertap.tuning;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.DISK_BYTES_SPILLED;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.INPUT_RECORDS;
import static io.embertap.protocol.TaskColumn.MEMORY_BYTES_SPILLED;
import static io.embertap.protocol.TaskColumn.OUTCOME;
import static io.embertap.protocol.TaskColumn.PEAK_EXECUTION_MEMORY;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_BYTES;
import static io.embertap.protocol.TaskColumn.SHUFFLE_READ_RECORDS;
import static io.embertap.protocol.TaskColumn.SHUFFLE_WRITE_BYTES;
import static io.embertap.testing.ScriptedRun.JOIN;
import static io.embertap.testing.ScriptedRun.SCAN;
import static io.embertap.testing.ScriptedRun.SHUFFLE;
import static io.embertap.tuning.RuleCase.run;
import static io.embertap.tuning.RuleCase.says;
import static io.embertap.tuning.RuleCase.silent;

import io.embertap.protocol.StageStart;
import io.embertap.protocol.TaskColumn;
import io.embertap.testing.ScriptedRun;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

final class TaskCases {
    private static final String PARTITIONS = "spark.sql.shuffle.partitions";
    private static final String DYNAMIC = "spark.dynamicAllocation.";
    private static final List<String> RDD = List.of("ShuffledRDD");
    private static final Map<TaskColumn, Long> NOTHING = Map.of();
    private static final Map<TaskColumn, Long> ROWS =
            Map.of(SHUFFLE_READ_RECORDS, 1_000_000L, SHUFFLE_READ_BYTES, 64 * MIB);
    private static final Map<TaskColumn, Long> SPILLS = Map.of(
            MEMORY_BYTES_SPILLED,
            300 * MIB,
            DISK_BYTES_SPILLED,
            50 * MIB,
            PEAK_EXECUTION_MEMORY,
            300 * MIB,
            SHUFFLE_READ_BYTES,
            90 * MIB);

    private TaskCases() {}

    static List<RuleCase> all() {
        return List.of(
                says(
                        "skew",
                        "in a join",
                        run("spark.sql.adaptive.enabled", "false").stage(200, JOIN, hot(SHUFFLE_READ_BYTES)),
                        "spark.sql.adaptive.enabled=true"),
                says(
                        "skew",
                        "in a join on Spark 3.1, where AQE is off",
                        run().version("3.1.3").stage(200, JOIN, hot(SHUFFLE_READ_BYTES)),
                        "spark.sql.adaptive.enabled=true"),
                says("skew", "in an aggregation", run().stage(200, SHUFFLE, hot(SHUFFLE_READ_BYTES)), "data_skew"),
                says("skew", "in the input", run().stage(200, SCAN, hot(INPUT_BYTES)), "data_skew"),
                silent("skew", "a slow host", run().stage(200, JOIN, slow(task -> task % 40 == 0))),
                silent("skew", "hidden among other work", run().stage(4000, SHUFFLE, hot(SHUFFLE_READ_BYTES))),
                says(
                        "stragglers",
                        "all on one host",
                        run().stage(200, JOIN, slow(task -> task % 40 == 0)),
                        "slow_host"),
                says(
                        "stragglers",
                        "on several hosts",
                        run().stage(200, JOIN, slow(task -> task < 4)),
                        "straggling_tasks"),
                says(
                        "stragglers",
                        "on the only host",
                        run().executors(1, 16).stage(200, JOIN, slow(task -> task < 4)),
                        "straggling_tasks"),
                silent("stragglers", "skew", run().stage(200, JOIN, hot(SHUFFLE_READ_BYTES))),
                says(
                        "spill",
                        "after a shuffle",
                        run().stage(200, SHUFFLE, 9000, SPILLS),
                        PARTITIONS + "=600",
                        "spark.sql.adaptive.advisoryPartitionSizeInBytes=30m"),
                says(
                        "spill",
                        "where the code fixes the count",
                        run().stage(77, SHUFFLE, 9000, SPILLS),
                        "spark.executor.memory=16g"),
                silent(
                        "spill",
                        "in one task",
                        run().stage(
                                        200,
                                        SHUFFLE,
                                        task -> ScriptedRun.with(
                                                task == 0 ? SPILLS : Map.of(MEMORY_BYTES_SPILLED, 0L), 900))),
                silent("spill", "a little", run().stage(200, SHUFFLE, 900, Map.of(MEMORY_BYTES_SPILLED, 1000L))),
                says(
                        "huge_tasks",
                        "by the setting",
                        run().stage(200, SHUFFLE, 90_000, Map.of(SHUFFLE_READ_BYTES, 6 * GIB)),
                        PARTITIONS + "=1200"),
                says(
                        "huge_tasks",
                        "by the code",
                        run().stage(32, SHUFFLE, 90_000, Map.of(SHUFFLE_READ_BYTES, 6 * GIB)),
                        "oversized_tasks"),
                silent(
                        "huge_tasks",
                        "merely large",
                        run().stage(200, SHUFFLE, 90_000, Map.of(SHUFFLE_READ_BYTES, 2 * GIB))),
                says(
                        "too_few_tasks",
                        "by the setting",
                        run(PARTITIONS, "2").stage(2, SHUFFLE, 90_000, ROWS),
                        PARTITIONS + "=32"),
                says(
                        "too_few_tasks",
                        "merged by AQE",
                        run().stage(
                                        2,
                                        List.of("ShuffledRowRDD", "AQEShuffleRead"),
                                        90_000,
                                        Map.of(SHUFFLE_READ_RECORDS, 9000L, SHUFFLE_READ_BYTES, MIB)),
                        "spark.sql.adaptive.coalescePartitions.minPartitionSize=64k"),
                says(
                        "too_few_tasks",
                        "files cut for too few cores",
                        run("spark.default.parallelism", "2")
                                .stage(2, SCAN, 90_000, Map.of(INPUT_RECORDS, 9000L, INPUT_BYTES, 100 * MIB)),
                        "spark.sql.files.minPartitionNum=32"),
                says("too_few_tasks", "by the code", run().stage(1, SHUFFLE, 90_000, ROWS), "too_few_tasks"),
                silent(
                        "too_few_tasks",
                        "a short last step",
                        run(PARTITIONS, "2").work().stage(2, SHUFFLE, 6000, ROWS)),
                says(
                        "tiny_tasks",
                        "after a shuffle",
                        run(PARTITIONS, "2000").stage(2000, SHUFFLE, 10, NOTHING),
                        PARTITIONS + "=32"),
                says(
                        "tiny_tasks",
                        "in a scan",
                        run("spark.sql.files.maxPartitionBytes", "1m").stage(3200, SCAN, 10, NOTHING),
                        "spark.sql.files.maxPartitionBytes=128m"),
                silent(
                        "tiny_tasks",
                        "a large stage needs the setting",
                        run(PARTITIONS, "2000")
                                .stage(2000, SHUFFLE, 90, NOTHING)
                                .stage(2000, SHUFFLE, 800, NOTHING)),
                silent(
                        "tiny_tasks",
                        "a stream's state fixes the count",
                        run(PARTITIONS, "2000").stage(2000, List.of("ShuffledRowRDD", "StateStoreRDD"), 10, NOTHING)),
                silent(
                        "tiny_tasks",
                        "a stage that failed may need the setting",
                        run(PARTITIONS, "2000")
                                .stage(2000, SHUFFLE, 10, NOTHING)
                                .stage(16, SHUFFLE, failing(2))),
                silent(
                        "tiny_tasks",
                        "the code fixes the count",
                        run(PARTITIONS, "2000").stage(3000, SHUFFLE, 10, NOTHING)),
                says(
                        "java_serializer",
                        "an RDD's shuffle",
                        run().stage(160, RDD, 9000, ROWS),
                        "spark.serializer=org.apache.spark.serializer.KryoSerializer"),
                silent(
                        "java_serializer",
                        "in Python",
                        run().stage(160, List.of("ShuffledRDD", "PythonRDD"), 9000, ROWS)),
                silent(
                        "java_serializer",
                        "chosen on purpose",
                        run("spark.serializer", "org.apache.spark.serializer.JavaSerializer")
                                .stage(160, RDD, 9000, ROWS)),
                says(
                        "task_failures",
                        "one in five",
                        run().stage(200, SHUFFLE, failing(5)).taskFails("java.io.IOException", "reset"),
                        "task_failures"),
                silent(
                        "task_failures",
                        "one in fifty",
                        run().stage(2000, SHUFFLE, failing(50)).taskFails("java.io.IOException", "reset")),
                says(
                        "idle_cores",
                        "by a setting that grows with the input",
                        narrow(run("spark.executor.instances", "4")),
                        DYNAMIC + "enabled=true",
                        DYNAMIC + "minExecutors=1",
                        DYNAMIC + "maxExecutors=4",
                        DYNAMIC + "initialExecutors=1",
                        DYNAMIC + "shuffleTracking.enabled=true",
                        "spark.executor.instances=1"),
                says(
                        "idle_cores",
                        "by half, on a Spark that cannot allocate",
                        narrow(run().version("2.4.8").executors(900, 4)),
                        "spark.executor.instances=450"),
                says(
                        "idle_cores",
                        "by half, where one short stage would ask for all",
                        narrow(run("spark.master", "spark://master:7077").stage(64, List.of(), 300, NOTHING)),
                        "spark.cores.max=8"),
                says(
                        "idle_cores",
                        "under dynamic allocation, whose maximum stays",
                        narrow(run(DYNAMIC + "enabled", "true", DYNAMIC + "minExecutors", "4")),
                        DYNAMIC + "minExecutors=1"),
                says(
                        "idle_cores",
                        "down to the platform's least",
                        narrow(run(
                                "spark.master",
                                "dataproc",
                                DYNAMIC + "enabled",
                                "true",
                                DYNAMIC + "minExecutors",
                                "4")),
                        DYNAMIC + "minExecutors=2"),
                says(
                        "idle_cores",
                        "between jobs",
                        run("spark.shuffle.service.enabled", "true")
                                .work(Map.of(SHUFFLE_WRITE_BYTES, MIB))
                                .pause(900_000)
                                .work(),
                        DYNAMIC + "enabled=true",
                        DYNAMIC + "minExecutors=1",
                        DYNAMIC + "maxExecutors=4",
                        DYNAMIC + "initialExecutors=4"),
                says(
                        "idle_cores",
                        "where shuffles would hold the executors",
                        run().work(Map.of(SHUFFLE_WRITE_BYTES, MIB))
                                .pause(900_000)
                                .work(),
                        "idle_cores"),
                says(
                        "idle_cores",
                        "where a cache would hold them",
                        run().work().pause(900_000).work().peak("0", "OnHeapStorageMemory", 200 * MIB),
                        "idle_cores"),
                says(
                        "too_few_tasks",
                        "many short stages under one setting",
                        repeated(run(PARTITIONS, "2"), 2, 2000),
                        PARTITIONS + "=32"),
                says("tiny_tasks", "many small stages under one setting", repeated(run(), 200, 10), PARTITIONS + "=32"),
                silent(
                        "tiny_tasks",
                        "that are little of the run",
                        run(PARTITIONS, "2000").work().stage(2000, SHUFFLE, 10, NOTHING)),
                says(
                        "skew",
                        "with a size that a larger night can bear",
                        run().stage(
                                        200,
                                        JOIN,
                                        task -> ScriptedRun.with(
                                                Map.of(SHUFFLE_READ_BYTES, task == 0 ? 32 * MIB : 9000),
                                                task == 0 ? 60_000 : 200)),
                        "spark.sql.adaptive.advisoryPartitionSizeInBytes=8m",
                        "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes=8m"),
                says("idle_cores", "on Glue", narrow(run("spark.glue.JOB_NAME", "etl")), "idle_cores"),
                silent("idle_cores", "a busy run", run().work()),
                says(
                        "idle_cores",
                        "where a barrier stage needs them all",
                        run().stage(16, List.of(StageStart.BARRIER), 100, NOTHING)
                                .pause(600_000),
                        "idle_cores"),
                silent(
                        "idle_cores",
                        "more tasks will use them",
                        run(PARTITIONS, "2").stage(2, SHUFFLE, 90_000, ROWS)),
                silent(
                        "idle_cores",
                        "executors hold a cache",
                        run().stage(4, List.of(), 100_000, NOTHING).peak("0", "OnHeapStorageMemory", 4 * GIB)));
    }

    private static ScriptedRun repeated(ScriptedRun run, int tasks, long runMs) {
        IntStream.range(0, 30)
                .forEach(query -> run.stage(
                        tasks,
                        SHUFFLE,
                        runMs,
                        Map.of(SHUFFLE_READ_RECORDS, 9000L, SHUFFLE_READ_BYTES, tasks == 2 ? 64 * MIB : 0)));
        return run;
    }

    private static ScriptedRun narrow(ScriptedRun run) {
        return run.stage(4, List.of(), 600_000, NOTHING);
    }

    private static IntFunction<Map<TaskColumn, Long>> hot(TaskColumn read) {
        return task -> ScriptedRun.with(Map.of(read, (task == 0 ? 4000 : 30) * MIB), task == 0 ? 300_000 : 2000);
    }

    private static IntFunction<Map<TaskColumn, Long>> slow(IntPredicate which) {
        return task -> ScriptedRun.with(ROWS, which.test(task) ? 300_000 : 2000);
    }

    private static IntFunction<Map<TaskColumn, Long>> failing(int oneIn) {
        return task -> ScriptedRun.with(Map.of(OUTCOME, task % oneIn == 0 ? 1L : 0L), 2000);
    }
}
