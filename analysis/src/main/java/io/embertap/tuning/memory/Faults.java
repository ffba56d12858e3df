package io.embertap.tuning.memory;

import io.embertap.driver.app.FindingType;
import io.embertap.driver.config.Sizes;
import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.profile.MemoryFaults;
import io.embertap.protocol.ResourceProfileAdded;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.Footprint;
import io.embertap.tuning.rule.Keys;
import io.embertap.tuning.rule.TunedRun;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the rules about running out of memory have in common. */
final class Faults {
    private Faults() {}

    static String describe(MemoryFaults.Fault fault) {
        return fault.executors > 0
                ? Words.count(fault.executors, "executor")
                : Words.count(Math.max(1, fault.tasks), "task");
    }

    static Evidence evidence(Footprint executor, MemoryFaults.Fault fault) {
        return executor.evidence()
                .with("failedTasks", fault.tasks)
                .with("lostExecutors", fault.executors)
                .with("stageIds", fault.stageIds.isEmpty() ? null : List.copyOf(fault.stageIds));
    }

    /**
     * Reports the resource profiles that size the pool themselves, since no setting reaches those. Returns whether the
     * fault was only in such profiles.
     *
     * @param method the one of Spark's ExecutorResourceRequests that sizes the pool
     */
    static boolean isSizedInCode(
            TunedRun run,
            Advice advice,
            MemoryFaults.Fault fault,
            String method,
            Function<ResourceProfileAdded, @Nullable Long> pool) {
        int inCode = 0;
        for (int id : fault.resourceProfileIds) {
            Long size = pool.apply(run.profile.resourceProfiles().get(id));
            if (size != null) {
                inCode++;
                advice.report(
                        FindingType.MEMORY_EXHAUSTED,
                        describe(fault) + " ran out of the " + Words.bytes(size) + " of " + method
                                + " that resource profile " + id + " gives.",
                        new Evidence().with("resourceProfileId", id).with("poolBytes", size),
                        "The app's code sizes that profile, so no setting helps. Call " + method + "(\""
                                + Sizes.format(Footprint.round(2 * size)) + "\") on its ExecutorResourceRequests.");
            }
        }
        return inCode > 0 && inCode == fault.resourceProfileIds.size();
    }

    /** The way out where a process cannot grow. */
    static void runFewerTasks(TunedRun run, Advice advice, Footprint executor, MemoryFaults.Fault fault, String what) {
        Evidence evidence = evidence(executor, fault);
        double cpus = 2 * run.taskCpus();
        // A stage with a profile of its own ignores the setting.
        boolean governed = fault.resourceProfileIds.stream()
                .noneMatch(id -> run.profile.resourceProfiles().get(id).taskCpus != null);
        Change fewer = new Change(what + " It cannot grow here, so let half as many tasks share it.", evidence)
                .set(
                        Keys.TASK_CPUS,
                        BigDecimal.valueOf(cpus).stripTrailingZeros().toPlainString())
                .curingFailure();
        if (!governed || cpus > executor.cores || !advice.propose(fewer)) {
            advice.report(
                    FindingType.MEMORY_EXHAUSTED,
                    what + " No setting here gives a task more.",
                    evidence,
                    "Use nodes with more memory for each core, or make each task hold less: repartition, and avoid"
                            + " collecting a whole group or partition in one list.");
        }
    }
}
