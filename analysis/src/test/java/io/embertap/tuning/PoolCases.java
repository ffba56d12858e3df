package io.embertap.tuning;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.tuning.RuleCase.run;
import static io.embertap.tuning.RuleCase.says;
import static io.embertap.tuning.RuleCase.silent;

import io.embertap.testing.ScriptedRun;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Each pool of memory, each way of sizing one, and the errors that only look like a full heap. */
final class PoolCases {
    private static final String HEAP = "heap_exhausted";
    private static final String OFF_HEAP = "off_heap_exhausted";
    private static final String CONTAINER = "container_killed";
    private static final String OOM = "java.lang.OutOfMemoryError";
    private static final String EXIT_52 = "Command exited with code 52";
    private static final String STATUS = "Container from a bad node: container_01 on host: node-0. Exit status: ";
    private static final String YARN_KILL = "Container killed by YARN for exceeding physical memory limits.";
    private static final String LOST =
            "Job aborted due to stage failure: Task 0 in stage 0.0 failed 4 times, most recent failure:"
                    + " Lost task 0.3 in stage 0.0 (TID 3) (node-0 executor 4): ExecutorLostFailure (executor 4 exited caused by one of the running tasks)";
    private static final String[] EMR = {
        "spark.emr.releaseLabel", "emr-6.9.0",
        "spark.yarn.executor.memoryOverheadFactor", "0.1875",
        "spark.executor.defaultJavaOptions", "-verbose:gc -XX:OnOutOfMemoryError='kill -9 %p'"
    };
    private static final String[] OFF_HEAP_2G = {
        "spark.memory.offHeap.enabled", "true", "spark.memory.offHeap.size", "2g"
    };

    private PoolCases() {}

    static List<RuleCase> all() {
        return Stream.of(pools(), sizes(), lookAlikes()).flatMap(List::stream).toList();
    }

    private static List<RuleCase> pools() {
        return List.of(
                says(OFF_HEAP, "Spark's pool", unacquired(run(OFF_HEAP_2G)), "spark.memory.offHeap.size=4g"),
                silent(HEAP, "Spark's pool is off the heap", unacquired(run(OFF_HEAP_2G))),
                says(HEAP, "Spark's pool is on the heap", unacquired(run()), "spark.executor.memory=16g"),
                silent(OFF_HEAP, "a size that is not switched on", unacquired(run("spark.memory.offHeap.size", "2g"))),
                says(
                        OFF_HEAP,
                        "as far as the node goes",
                        unacquired(run(OFF_HEAP_2G).onNodes(null, 4, 13 * GIB, 0)),
                        "spark.memory.offHeap.size=2969m"),
                says(
                        OFF_HEAP,
                        "on a full node",
                        unacquired(run(OFF_HEAP_2G).onNodes(null, 4, 12 * GIB, 0)),
                        "spark.task.cpus=2"),
                says(OFF_HEAP, "Comet's", comet(run(OFF_HEAP_2G)), "spark.memory.offHeap.size=4g"),
                says(
                        OFF_HEAP,
                        "Comet's own pool",
                        comet(run("spark.comet.memoryOverhead", "1024")),
                        "spark.comet.memoryOverhead=2g"),
                says(
                        OFF_HEAP,
                        "Gluten's",
                        run(OFF_HEAP_2G)
                                .work()
                                .taskFails(
                                        "org.apache.gluten.memory.memtarget.ThrowOnOomMemoryTarget$OutOfMemoryException",
                                        "Not enough spark off-heap execution memory"),
                        "spark.memory.offHeap.size=4g"),
                says(
                        OFF_HEAP,
                        "Python's limit",
                        python(run("spark.executor.pyspark.memory", "1g")),
                        "spark.executor.pyspark.memory=2g"),
                says(OFF_HEAP, "Python with no limit", python(run()), "spark.executor.memoryOverhead=2g"),
                says(
                        OFF_HEAP,
                        "Python with no container",
                        python(run("spark.master", "spark://m:7077")),
                        "spark.task.cpus=2"),
                says(
                        OFF_HEAP,
                        "direct buffers",
                        direct(run()),
                        "spark.executor.memory=16g",
                        "spark.executor.memoryOverhead=9g"),
                says(
                        OFF_HEAP,
                        "direct buffers that an option caps",
                        direct(run("spark.executor.extraJavaOptions", "-XX:MaxDirectMemorySize=1g")),
                        "memory_exhausted"),
                says(
                        OFF_HEAP,
                        "native memory",
                        run().work().taskFails(OOM, "Unable to allocate 4096 bytes"),
                        "spark.executor.memoryOverhead=2g"),
                says(
                        "driver_memory",
                        "in the program's own code",
                        run().work().exits(OOM + ": Java heap space"),
                        "spark.driver.memory=2g"));
    }

    private static List<RuleCase> sizes() {
        return List.of(
                says(
                        CONTAINER,
                        "by EMR's factor",
                        run(EMR).set("spark.executor.memory", "32g").work().executorDies(YARN_KILL),
                        "spark.executor.memoryOverhead=12g"),
                says(
                        CONTAINER,
                        "where EMR's factor means nothing",
                        run("spark.yarn.executor.memoryOverheadFactor", "0.5")
                                .work()
                                .executorDies(YARN_KILL),
                        "spark.executor.memoryOverhead=2g"),
                says(
                        "unused_heap",
                        "keeping EMR's overhead",
                        run(EMR).set("spark.executor.memory", "32g").work().heapPeak(5 * GIB),
                        "spark.executor.memory=8g",
                        "spark.executor.memoryOverhead=6g"),
                says(
                        HEAP,
                        "by a resource profile",
                        run().underProfile(Map.of("memory", 2048L), null).work().taskFails(OOM, "Java heap space"),
                        "memory_exhausted"),
                says(
                        HEAP,
                        "under a profile that leaves the heap alone",
                        run().underProfile(Map.of(), 2.0).work().taskFails(OOM, "Java heap space"),
                        "spark.executor.memory=16g"),
                says(
                        HEAP,
                        "where a profile fixes the tasks' cores",
                        run("spark.glue.JOB_NAME", "etl")
                                .underProfile(Map.of(), 2.0)
                                .work()
                                .taskFails(OOM, "Java heap space"),
                        "memory_exhausted"),
                says(
                        HEAP,
                        "with half a core for each task",
                        run("spark.glue.JOB_NAME", "etl", "spark.task.cpus", "0.5")
                                .work()
                                .taskFails(OOM, "Java heap space"),
                        "spark.task.cpus=1"),
                says(
                        "driver_memory",
                        "from the heap that its JVM really had",
                        run("spark.driver.memory", "8g")
                                .driverStartedWith(GIB)
                                .work()
                                .jobFails(OOM + ": Java heap space"),
                        "spark.driver.memory=2g"));
    }

    private static List<RuleCase> lookAlikes() {
        return List.of(
                silent(
                        HEAP,
                        "threads, and then the exit",
                        run().work()
                                .taskFails(OOM, "unable to create native thread")
                                .executorDies(EXIT_52)),
                silent(
                        HEAP,
                        "the exit, and then classes",
                        run().work().executorDies(EXIT_52).taskFails(OOM, "Metaspace")),
                silent(
                        HEAP,
                        "an array's limit",
                        run().work()
                                .taskFails(OOM, "Requested array size exceeds VM limit")
                                .executorDies(EXIT_52)),
                silent(HEAP, "direct buffers", direct(run()).executorDies(EXIT_52)),
                silent(
                        HEAP,
                        "an error that quotes one",
                        run().work().taskFails("java.lang.IllegalStateException", "row: Java heap space")),
                says(HEAP, "EMR's signal", run(EMR).work().executorDies(STATUS + "137."), "spark.executor.memory=16g"),
                says(
                        CONTAINER,
                        "EMR's signal",
                        run(EMR).work().executorDies(STATUS + "137."),
                        "spark.executor.memoryOverhead=3g"),
                silent(HEAP, "a SIGKILL elsewhere", run().work().executorDies(STATUS + "137.")),
                says(
                        HEAP,
                        "the SIGTERM that failed a run on YARN",
                        run().work()
                                .executorDies(STATUS + "143.")
                                .jobFails(LOST)
                                .exits("org.apache.spark.SparkException: " + LOST),
                        "spark.executor.memory=16g"),
                silent(
                        HEAP,
                        "a SIGTERM that the run survived",
                        run().work().executorDies(STATUS + "143.").exits(null)));
    }

    private static ScriptedRun unacquired(ScriptedRun run) {
        return run.work()
                .taskFails(
                        "org.apache.spark.memory.SparkOutOfMemoryError",
                        "[UNABLE_TO_ACQUIRE_MEMORY] Unable to acquire 64 bytes of memory, got 0.");
    }

    private static ScriptedRun comet(ScriptedRun run) {
        return run.work().taskFails("org.apache.comet.CometNativeException", "Resources exhausted: no room for a sort");
    }

    private static ScriptedRun direct(ScriptedRun run) {
        return run.work().taskFails(OOM, "Cannot reserve 64 bytes of direct buffer memory");
    }

    private static ScriptedRun python(ScriptedRun run) {
        return run.work()
                .taskFails(
                        "org.apache.spark.api.python.PythonException",
                        "Traceback (most recent call last):\n  File \"job.py\", line 3, in f\n    grow()\nMemoryError\n");
    }
}
