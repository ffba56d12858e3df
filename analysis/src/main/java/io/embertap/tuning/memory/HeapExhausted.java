package io.embertap.tuning.memory;

import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.profile.MemoryFaults;
import io.embertap.protocol.MemoryFault;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.Footprint;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;
import java.util.OptionalLong;

/** Gives each task twice the heap after one has run out of it. */
public final class HeapExhausted implements TuningRule {
    @Override
    public void judge(TunedRun run, Advice advice) {
        MemoryFaults.Fault fault = run.faults.of(MemoryFault.HEAP);
        if (fault == null || Faults.isSizedInCode(run, advice, fault, "memory", profile -> profile.heapBytes)) {
            return;
        }
        Footprint executor = Footprint.ofExecutor(run, advice);
        String what = Faults.describe(fault)
                + (run.faults.isCertain(MemoryFault.HEAP)
                        ? " ran out of a heap of "
                        : " died of the signal that is sent here for a full heap, which was ")
                + Words.bytes(executor.asRun().heap) + ".";
        Evidence evidence = Faults.evidence(executor, fault);
        OptionalLong heap = executor.largerHeap(2 * executor.heap, executor.limit());
        boolean grown = heap.isPresent()
                && advice.allows(executor.heapKey)
                && advice.propose(new Change(what + executor.caveat(), evidence)
                        .setSize(executor.heapKey, heap.getAsLong())
                        .curingFailure());
        advice.hold(executor.heapKey);
        if (!grown) {
            Faults.runFewerTasks(run, advice, executor, fault, what);
        }
    }
}
