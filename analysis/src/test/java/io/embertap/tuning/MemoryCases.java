package io.embertap.tuning;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.JVM_GC_TIME;
import static io.embertap.protocol.TaskColumn.PEAK_EXECUTION_MEMORY;
import static io.embertap.tuning.RuleCase.run;
import static io.embertap.tuning.RuleCase.says;
import static io.embertap.tuning.RuleCase.silent;

import java.util.List;
import java.util.Map;

final class MemoryCases {
    private static final String OOM = "java.lang.OutOfMemoryError";
    private static final String YARN_KILL =
            "Container killed by YARN for exceeding physical memory limits. 9.1 GB of 8.8 GB physical memory used.";
    private static final String SIGNAL = "Container from a bad node: container_01 on host: node-0. Exit status: 137.";
    private static final String POD_KILL =
            "The executor with id 1 exited with exit code 137(SIGKILL, possible container OOM).\n\n"
                    + "The API gave the following container statuses:\n\t exit code: 137\n\t termination reason: OOMKilled";
    private static final String TOO_BIG =
            "Job aborted due to stage failure: Total size of serialized results of 8 tasks (1025.0 MiB) is"
                    + " bigger than spark.driver.maxResultSize (1024.0 MiB)";
    private static final String[] KUBERNETES = {"spark.master", "k8s://https://cluster"};

    private MemoryCases() {}

    static List<RuleCase> all() {
        return List.of(
                says(
                        "machine_fit",
                        "smaller nodes",
                        run().onNodes(null, 2, 8 * GIB, 0).work(),
                        "spark.executor.cores=2",
                        "spark.executor.instances=8",
                        "spark.executor.memory=6656m"),
                says(
                        "machine_fit",
                        "one executor to a GPU",
                        run().rapids("25.02.0").onNodes(null, 32, 128 * GIB, 2).work(),
                        "spark.executor.cores=16",
                        "spark.executor.instances=4"),
                says(
                        "machine_fit",
                        "pods, beside the system's own",
                        run(KUBERNETES)
                                .set("spark.task.cpus", "4", "spark.kubernetes.executor.request.cores", "4000m")
                                .onNodes(null, 4, 32 * GIB, 0)
                                .work(),
                        "spark.executor.cores=3",
                        "spark.executor.instances=6",
                        "spark.task.cpus=3",
                        "spark.kubernetes.executor.request.cores=3"),
                silent(
                        "machine_fit",
                        "pods that ask for less than they use",
                        run(KUBERNETES)
                                .set("spark.kubernetes.executor.request.cores", "3.5")
                                .onNodes(null, 4, 32 * GIB, 0)
                                .work()),
                silent(
                        "machine_fit",
                        "inside the reserve that is assumed",
                        run().onNodes(null, 4, 9 * GIB, 0).work()),
                says(
                        "heap_exhausted",
                        "leaving room for each GPU's executor",
                        run().rapids("25.02.0")
                                .onNodes(null, 8, 32 * GIB, 2)
                                .work()
                                .taskFails(OOM, "Java heap space"),
                        "spark.executor.memory=13376m"),
                says(
                        "container_killed",
                        "a bare signal, on a full node",
                        run().onNodes(null, 4, 10 * GIB, 0).work().executorDies(SIGNAL),
                        "spark.task.cpus=2"),
                says(
                        "container_killed",
                        "a bare signal, with heap to spare",
                        run().onNodes(null, 4, 10 * GIB, 0)
                                .work()
                                .heapPeak(2 * GIB)
                                .executorDies(SIGNAL),
                        "spark.executor.memoryOverhead=2g",
                        "spark.executor.memory=7g"),
                silent(
                        "container_killed",
                        "a signal after the heap ran out",
                        run().work().taskFails(OOM, "Java heap space").executorDies(SIGNAL)),
                silent(
                        "machine_fit",
                        "larger nodes",
                        run().onNodes(null, 32, 128 * GIB, 0).work()),
                says(
                        "heap_exhausted",
                        "a task's error",
                        run().work().taskFails(OOM, "Java heap space"),
                        "spark.executor.memory=16g"),
                says(
                        "heap_exhausted",
                        "with no text sent",
                        run("spark.embertap.text", "none").work().taskFails(OOM, "Java heap space"),
                        "spark.executor.memory=16g"),
                says(
                        "heap_exhausted",
                        "an executor's exit",
                        run().work().executorDies("Command exited with code 52"),
                        "spark.executor.memory=16g"),
                says(
                        "heap_exhausted",
                        "in local mode",
                        run("spark.master", "local[4]").work().taskFails(OOM, "Java heap space"),
                        "spark.driver.memory=2g"),
                says(
                        "heap_exhausted",
                        "as far as the node goes",
                        run().onNodes(null, 4, 16 * GIB, 0).work().taskFails(OOM, "Java heap space"),
                        "spark.executor.memory=13376m"),
                says(
                        "heap_exhausted",
                        "on Databricks, which fixes the heap",
                        run("spark.databricks.clusterUsageTags.cloudProvider", "AWS")
                                .work()
                                .taskFails(OOM, "Java heap space"),
                        "spark.task.cpus=2"),
                says(
                        "heap_exhausted",
                        "within a serverless worker",
                        run("spark.master", "custom:emr-serverless", "spark.executor.memory", "20g")
                                .work()
                                .taskFails(OOM, "Java heap space"),
                        "spark.executor.memory=27904m"),
                says(
                        "heap_exhausted",
                        "with no way out",
                        run("spark.glue.JOB_NAME", "etl").executors(4, 1).work().taskFails(OOM, "Java heap space"),
                        "memory_exhausted"),
                silent(
                        "heap_exhausted",
                        "out of threads",
                        run().work().taskFails(OOM, "unable to create native thread")),
                says(
                        "container_killed",
                        "by YARN",
                        run().work().executorDies(YARN_KILL),
                        "spark.executor.memoryOverhead=2g"),
                says(
                        "container_killed",
                        "by Kubernetes, in Python",
                        run(KUBERNETES)
                                .set("spark.kubernetes.resource.type", "python")
                                .work()
                                .executorDies(POD_KILL),
                        "spark.executor.memoryOverhead=7g"),
                says(
                        "container_killed",
                        "on a full node",
                        run().onNodes(null, 4, 10 * GIB, 0).work().executorDies(YARN_KILL),
                        "spark.executor.memoryOverhead=2g",
                        "spark.executor.memory=7g"),
                says(
                        "container_killed",
                        "nearly",
                        run().work().peak("0", "ProcessTreeJVMRSSMemory", 8800 * MIB),
                        "spark.executor.memoryOverhead=1792m"),
                silent(
                        "container_killed",
                        "a pod that was evicted",
                        run(KUBERNETES)
                                .work()
                                .executorDies(
                                        "The executor with id 1 exited with exit code 137(SIGKILL, possible container OOM). Evicted")),
                silent(
                        "container_killed",
                        "preemption",
                        run().work().executorDies("Container on host: node-0 was preempted.")),
                says(
                        "driver_memory",
                        "a result too large",
                        run().work().jobFails(TOO_BIG).set("spark.driver.memory", "2g"),
                        "spark.driver.maxResultSize=2g",
                        "spark.driver.memory=6g"),
                says(
                        "driver_memory",
                        "out of heap",
                        run().work().jobFails(OOM + ": Java heap space"),
                        "spark.driver.memory=2g"),
                says(
                        "driver_memory",
                        "nearly full",
                        run().work().peak("driver", "JVMHeapMemory", 1000 * MIB),
                        "spark.driver.memory=1536m"),
                silent(
                        "driver_memory",
                        "a task's error, quoted by its job",
                        run().work()
                                .jobFails("Task 0 in stage 1.0 failed 4 times, most recent failure: " + OOM
                                        + ": Java heap space")),
                says(
                        "garbage_collection",
                        "a full heap",
                        run().work(Map.of(JVM_GC_TIME, 4000L)).heapPeak(7 * GIB),
                        "spark.executor.memory=12g"),
                silent(
                        "garbage_collection",
                        "an empty heap",
                        run().work(Map.of(JVM_GC_TIME, 4000L)).heapPeak(GIB)),
                silent(
                        "garbage_collection",
                        "where more heap would cost executors",
                        run().onNodes(null, 16, 40 * GIB, 0)
                                .work(Map.of(JVM_GC_TIME, 4000L))
                                .heapPeak(7 * GIB)),
                says(
                        "unused_heap",
                        "a third used",
                        run("spark.executor.memory", "30g").work().heapPeak(10 * GIB),
                        "spark.executor.memory=15g",
                        "spark.executor.memoryOverhead=3g"),
                silent(
                        "unused_heap",
                        "after that advice",
                        run("spark.executor.memory", "15g").work().heapPeak(9 * GIB)),
                silent(
                        "unused_heap",
                        "no peak known",
                        run("spark.executor.memory", "30g").work()),
                silent(
                        "unused_heap",
                        "a short run",
                        run("spark.executor.memory", "30g")
                                .stage(16, List.of(), 5000, Map.of())
                                .heapPeak(GIB)),
                silent(
                        "unused_heap",
                        "a poll that missed what tasks needed",
                        run("spark.executor.memory", "30g")
                                .work(Map.of(PEAK_EXECUTION_MEMORY, 4 * GIB))
                                .heapPeak(GIB)));
    }
}
