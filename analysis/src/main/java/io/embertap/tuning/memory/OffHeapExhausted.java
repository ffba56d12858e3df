package io.embertap.tuning.memory;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.driver.config.Sizes.MIB;

import io.embertap.driver.app.FindingType;
import io.embertap.driver.app.SettingHints;
import io.embertap.finding.Words;
import io.embertap.profile.MemoryFaults;
import io.embertap.protocol.MemoryFault;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.Footprint;
import io.embertap.tuning.rule.Keys;
import io.embertap.tuning.rule.TaskSizes;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;
import java.util.List;

/** Enlarges the pool beside the heap that ran out: Spark's own, a native engine's, direct buffers or Python's. */
public final class OffHeapExhausted implements TuningRule {
    private static final String COMET_MEMORY = "spark.comet.memoryOverhead";

    @Override
    public void judge(TunedRun run, Advice advice) {
        for (MemoryFault pool :
                List.of(MemoryFault.OFF_HEAP, MemoryFault.PYTHON, MemoryFault.NATIVE, MemoryFault.DIRECT)) {
            MemoryFaults.Fault fault = run.faults.of(pool);
            if (fault != null) {
                Cure cure = new Cure(run, advice, Footprint.ofExecutor(run, advice), fault);
                switch (pool) {
                    case OFF_HEAP -> cure.offHeap();
                    case PYTHON -> cure.python();
                    case NATIVE -> cure.overhead("was refused native memory");
                    default -> cure.direct();
                }
            }
        }
    }

    private record Cure(TunedRun run, Advice advice, Footprint executor, MemoryFaults.Fault fault) {
        void offHeap() {
            if (Faults.isSizedInCode(run, advice, fault, "offHeapMemory", profile -> profile.offHeapBytes)) {
                return;
            }
            if (run.settings.flag(Keys.OFF_HEAP_ENABLED, false)) {
                doubled(Keys.OFF_HEAP_SIZE, run.settings.bytes(Keys.OFF_HEAP_SIZE, 1, 0), "off-heap memory");
            } else if (run.settings.text(COMET_MEMORY) != null) {
                doubled(COMET_MEMORY, run.settings.bytes(COMET_MEMORY, MIB, 0), "Comet's memory");
            } else {
                Faults.runFewerTasks(run, advice, executor, fault, who() + " ran out of a native engine's memory.");
            }
        }

        void python() {
            if (Faults.isSizedInCode(run, advice, fault, "pysparkMemory", profile -> profile.pythonBytes)) {
                return;
            }
            long limit = run.settings.bytes(Keys.PYTHON_MEMORY, MIB, 0);
            if (limit > 0) {
                doubled(Keys.PYTHON_MEMORY, limit, "Python's memory");
            } else {
                overhead("ran out of memory in Python");
            }
        }

        /** What has no limit of its own has what the container, or else the machine, has left. */
        void overhead(String fate) {
            if (Faults.isSizedInCode(run, advice, fault, "memoryOverhead", profile -> profile.overheadBytes)) {
                return;
            }
            long size = executor.asRun().overhead();
            String what = who() + " " + fate + ".";
            if (run.shape.contained()) {
                grow(executor.overheadKey, size, size + Math.max(size, GIB), what + " The overhead holds that.");
            } else {
                Faults.runFewerTasks(run, advice, executor, fault, what);
            }
        }

        /** The JVM caps them at the heap's size, unless an option says otherwise. */
        void direct() {
            String what = who() + " ran out of direct buffers.";
            if (run.environment.hints.contains(SettingHints.DIRECT_MEMORY_CAPPED)) {
                advice.report(
                        FindingType.MEMORY_EXHAUSTED,
                        what,
                        Faults.evidence(executor, fault),
                        "Raise -XX:MaxDirectMemorySize in the app's Java options. In a container, raise the overhead by as much.");
                return;
            } else if (Faults.isSizedInCode(run, advice, fault, "memory", profile -> profile.heapBytes)) {
                return;
            }
            long heap = executor.asRun().heap;
            long wanted = Footprint.round(2 * heap);
            long overhead = run.shape.contained() ? Footprint.round(executor.overhead() + wanted - heap) : 0;
            Change change = new Change(
                            what + " The JVM caps them at the heap's size, which was " + Words.bytes(heap) + "."
                                    + executor.caveat(),
                            Faults.evidence(executor, fault))
                    .setSize(executor.heapKey, wanted);
            if (run.shape.contained()) {
                change.setSize(executor.overheadKey, overhead);
            }
            proposeOrShare(change, wanted - executor.heap + overhead - executor.overhead(), what);
        }

        private void doubled(String key, long size, String pool) {
            grow(key, size, 2 * size, who() + " ran out of " + pool + ", which was " + Words.bytes(size) + ".");
        }

        private void grow(String key, long size, long wanted, String what) {
            long growth = Math.min(Footprint.round(wanted) - size, executor.limit() - executor.total());
            if (10 * growth < size || growth < MIB) {
                Faults.runFewerTasks(run, advice, executor, fault, what);
                return;
            }
            Change change = new Change(
                    what + executor.caveat(), Faults.evidence(executor, fault).with("poolBytes", size));
            proposeOrShare(change.setSize(key, TaskSizes.wholeMebibytes(size + growth)), growth, what);
        }

        private void proposeOrShare(Change change, long growth, String what) {
            boolean fits = run.limits.heapMayGrow() && growth <= executor.limit() - executor.total();
            if (!fits || !advice.propose(change.curingFailure())) {
                Faults.runFewerTasks(run, advice, executor, fault, what);
            }
        }

        private String who() {
            return Faults.describe(fault);
        }
    }
}
