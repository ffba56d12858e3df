package io.embertap.tuning.memory;

import static io.embertap.driver.config.Sizes.MIB;

import io.embertap.driver.app.ProcessSizes;
import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.profile.Machine;
import io.embertap.protocol.ClusterManager;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.ExecutorCount;
import io.embertap.tuning.rule.Footprint;
import io.embertap.tuning.rule.Keys;
import io.embertap.tuning.rule.TaskSizes;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;
import java.util.List;
import java.util.Objects;

/** Fits executors to the nodes that a cluster file describes, where those that ran would not start on them. */
public final class MachineFit implements TuningRule {
    private static final String POD_REQUEST = "spark.kubernetes.executor.request.cores";
    private static final String POD_LIMIT = "spark.kubernetes.executor.limit.cores";

    @Override
    public void judge(TunedRun run, Advice advice) {
        Machine node = run.profile.cluster().worker();
        int cores = run.shape.executorCores();
        if (node == null || cores == 0 || run.hasProfiledExecutors()) {
            return;
        }
        // RAPIDS runs one executor on each GPU.
        boolean perGpu = run.rapids() && node.gpus() > 0;
        boolean pods = run.shape.manager() == ClusterManager.KUBERNETES;
        // A pod that asks for all of a node's cores never starts, since the system holds some.
        int usable = pods && podCores(run, POD_REQUEST, cores) >= cores ? Math.max(1, node.cores() - 1) : node.cores();
        int fitting = Math.max(1, perGpu ? usable / node.gpus() : Math.min(cores, usable));
        Evidence evidence = new Evidence()
                .with("executorCores", cores)
                .with("nodeCores", node.cores())
                .with("nodeMemoryBytes", node.memoryBytes())
                .with("nodeGpus", perGpu ? node.gpus() : null);
        if (fitting != cores) {
            int executors = perGpu ? run.shape.executors() : (run.profile.run().peakCores + fitting - 1) / fitting;
            int perNode = perGpu ? node.gpus() : usable / fitting;
            executors = run.shape.workers() == null ? executors : Math.min(executors, run.shape.workers() * perNode);
            Change change = new Change(
                            "Executors had " + Words.count(cores, "core") + ", and the cluster file's nodes can give "
                                    + fitting + (perGpu ? " for each GPU." : "."),
                            evidence)
                    .set(Keys.EXECUTOR_CORES, fitting)
                    .setAll(ExecutorCount.of(run, Math.max(run.limits.leastExecutors(), executors), fitting));
            if (run.taskCpus() > fitting) {
                change.set(Keys.TASK_CPUS, fitting);
            }
            int request = Math.max(1, (node.cores() - 1) / perNode);
            if (pods && podCores(run, POD_REQUEST, 0) > request) {
                change.set(POD_REQUEST, request);
            }
            if (pods && podCores(run, POD_LIMIT, fitting) < fitting) {
                change.set(POD_LIMIT, fitting);
            }
            advice.propose(change);
        }
        fitMemory(run, advice, evidence);
    }

    private static double podCores(TunedRun run, String key, int fallback) {
        return Objects.requireNonNullElse(ProcessSizes.cores(run.settings.text(key)), (double) fallback);
    }

    private static void fitMemory(TunedRun run, Advice advice, Evidence evidence) {
        Footprint executor = Footprint.ofExecutor(run, advice);
        long limit = executor.limit();
        if (!executor.tooLargeToStart()) {
            return;
        }
        String reason = "An executor takes " + Words.bytes(executor.total())
                + ", and the cluster file's nodes can give it " + Words.bytes(limit) + ".";
        // What lies outside the heap shrinks in proportion, and the heap takes the rest.
        double share = (double) limit / executor.total();
        Change outside = new Change(reason, evidence);
        for (String key : List.of(executor.overheadKey, Keys.PINNED_POOL, Keys.OFF_HEAP_SIZE, Keys.PYTHON_MEMORY)) {
            long size = run.settings.bytes(key, key.endsWith(".size") ? 1 : MIB, 0);
            if (size > 0 && advice.allows(key)) {
                outside.setSize(key, TaskSizes.wholeMebibytes((long) (share * size)));
            }
        }
        advice.propose(outside);
        long heap = Footprint.ofExecutor(run, advice).heapWithin(executor.heap, limit);
        if (heap < executor.heap) {
            advice.propose(new Change(reason, evidence).setSize(executor.heapKey, heap));
        }
    }
}
