package io.embertap.tuning.memory;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.driver.config.Sizes.MIB;

import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.profile.MemoryFaults;
import io.embertap.protocol.MemoryFault;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.Footprint;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;
import java.util.stream.Stream;

/** Raises the overhead of executors that YARN or Kubernetes killed for their size, or nearly did. */
public final class ContainerKilled implements TuningRule {
    private static final double NEARLY_FULL = 0.95;
    private static final double HEADROOM = 1.25;

    @Override
    public void judge(TunedRun run, Advice advice) {
        MemoryFaults.Fault fault = run.faults.of(MemoryFault.CONTAINER);
        Footprint executor = Footprint.ofExecutor(run, advice);
        Footprint ran = executor.asRun();
        long resident = Stream.of("JVM", "Python", "Other")
                .mapToLong(kind -> run.executorPeak("ProcessTree" + kind + "RSSMemory"))
                .sum();
        if (!run.shape.contained()
                || (fault == null && resident < NEARLY_FULL * ran.total())
                || (fault != null
                        && Faults.isSizedInCode(
                                run, advice, fault, "memoryOverhead", profile -> profile.overheadBytes))) {
            return;
        }
        boolean certain = run.faults.isCertain(MemoryFault.CONTAINER);
        long overhead = ran.overhead();
        long growth = fault == null ? ran.total() / 10 : Math.max(overhead, GIB);
        long wanted = Footprint.round(
                Math.max(Math.max(overhead + growth, executor.overhead()), (long) (HEADROOM * (resident - ran.heap))));
        String what = fault == null
                ? "Executors used " + Words.bytes(resident) + " of containers of " + Words.bytes(ran.total()) + "."
                : Faults.describe(fault)
                        + (certain
                                ? " died when a container outgrew "
                                : " died of a kill signal, as when a container outgrows ")
                        + Words.bytes(ran.total()) + ".";
        Evidence evidence = (fault == null ? executor.evidence() : Faults.evidence(executor, fault))
                .with("peakResidentBytes", resident == 0 ? null : resident);
        Change change = new Change(
                        what + " The overhead holds what is outside the heap, such as Python." + executor.caveat(),
                        evidence)
                .setSize(executor.overheadKey, wanted);
        // What the node lacks comes out of the heap, if that has it to spare.
        long lacking = executor.total() + wanted - executor.overhead() - executor.limit();
        long heap = (executor.heap - lacking) / MIB * MIB;
        if (lacking > 0) {
            change.setSize(executor.heapKey, heap);
        }
        long peak = run.executorPeak(Footprint.HEAP_PEAK);
        boolean spare =
                (certain || (peak > 0 && HEADROOM * peak <= heap)) && heap >= Math.max(512 * MIB, 0.6 * executor.heap);
        boolean fits = lacking <= 0 || (spare && advice.allows(executor.heapKey));
        boolean advised = fits && advice.propose(fault == null ? change : change.curingFailure());
        if (!advised && fault != null) {
            Faults.runFewerTasks(run, advice, executor, fault, what);
        }
    }
}
