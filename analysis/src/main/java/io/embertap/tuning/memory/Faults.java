package io.embertap.tuning.memory;

import io.embertap.driver.app.FindingType;
import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.profile.MemoryFaults;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.Footprint;
import io.embertap.tuning.rule.Keys;
import io.embertap.tuning.rule.TunedRun;
import java.util.List;

/** What the rules about running out of memory have in common. */
final class Faults {
    private Faults() {}

    static String describe(MemoryFaults.Fault fault) {
        return fault.executors > 0 ? Words.count(fault.executors, "executor") : Words.count(fault.tasks, "task");
    }

    static Evidence evidence(Footprint executor, MemoryFaults.Fault fault) {
        return executor.evidence()
                .with("failedTasks", fault.tasks)
                .with("lostExecutors", fault.executors)
                .with("stageIds", fault.stageIds.isEmpty() ? null : List.copyOf(fault.stageIds));
    }

    /** The way out where a process cannot grow. */
    static void runFewerTasks(TunedRun run, Advice advice, Footprint executor, String what, Evidence evidence) {
        int cpus = 2 * run.taskCpus();
        Change fewer = new Change(what + " It cannot grow here, so let half as many tasks share it.", evidence)
                .set(Keys.TASK_CPUS, cpus)
                .curingFailure();
        if (cpus > executor.cores || !advice.propose(fewer)) {
            advice.report(
                    FindingType.MEMORY_EXHAUSTED,
                    what + " No setting here gives a task more.",
                    evidence,
                    "Use nodes with more memory for each core, or make each task hold less: repartition, and avoid"
                            + " collecting a whole group or partition in one list.");
        }
    }
}
