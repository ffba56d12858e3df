package io.embertap.tuning.memory;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.protocol.TaskColumn.RESULT_SIZE;

import io.embertap.driver.app.FindingType;
import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.profile.Status;
import io.embertap.protocol.MemoryFault;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.Footprint;
import io.embertap.tuning.rule.Keys;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;

/** Gives more to a driver that ran out of heap, nearly did, or refused a result for its size. */
public final class DriverMemory implements TuningRule {
    private static final double NEARLY_FULL = 0.95;

    /** A result is held as it came and once more as objects, which are larger. */
    private static final int HEAP_PER_RESULT = 3;

    @Override
    public void judge(TunedRun run, Advice advice) {
        Footprint driver = Footprint.ofDriver(run, advice);
        long peak = run.driverPeak(Footprint.HEAP_PEAK);
        Evidence evidence = driver.evidence().with("peakHeapBytes", peak == 0 ? null : peak);
        if (run.faults.has(MemoryFault.RESULT_SIZE)) {
            admitResult(run, advice, driver, evidence);
        } else if (run.faults.has(MemoryFault.DRIVER_HEAP)) {
            String what = "The driver ran out of a heap of " + Words.bytes(driver.asRun().heap) + ".";
            Change change = new Change(what + driver.caveat(), evidence).curingFailure();
            driver.asRun()
                    .largerHeap(2 * driver.asRun().heap, driver.limit())
                    .ifPresent(heap -> change.setSize(driver.heapKey, heap));
            if (!advice.propose(change)) {
                giveUp(advice, what, evidence);
            }
        } else if (run.faults.has(MemoryFault.DRIVER_CONTAINER)) {
            String what = "The driver died when its container outgrew " + Words.bytes(driver.total()) + ".";
            long overhead = Footprint.round(driver.overhead() + Math.max(driver.overhead(), GIB));
            Change change = new Change(what + driver.caveat(), evidence).setSize(driver.overheadKey, overhead);
            if (driver.heap + overhead > driver.limit() || !advice.propose(change.curingFailure())) {
                giveUp(advice, what, evidence);
            }
        } else if (!run.shape.local() && peak >= NEARLY_FULL * driver.heap && peak <= driver.heap) {
            driver.largerHeap(driver.heap * 3 / 2, driver.limit())
                    .ifPresent(heap -> advice.propose(new Change(
                                    "The driver filled " + Words.percent(peak, driver.heap) + " of its heap."
                                            + driver.caveat(),
                                    evidence)
                            .setSize(driver.heapKey, heap)));
        }
    }

    private static void admitResult(TunedRun run, Advice advice, Footprint driver, Evidence evidence) {
        long limit = run.settings.bytes(Keys.MAX_RESULT_SIZE, 1, GIB);
        // The job was stopped at the limit, so the whole is judged from the tasks that got through.
        long whole = run.finished.stream()
                .filter(stage -> stage.stage.status == Status.FAILED && stage.stage.totals.succeeded > 0)
                .mapToLong(stage -> stage.total(RESULT_SIZE) / stage.stage.totals.succeeded * stage.tasks)
                .max()
                .orElse(0);
        long wanted = Footprint.round(Math.max(2 * limit, whole * 5 / 4));
        long heap = Math.max(
                driver.heap, driver.heapWithin(HEAP_PER_RESULT * wanted, Math.min(driver.limit(), 4 * driver.total())));
        String what = "A job's results passed the driver's limit of " + Words.bytes(limit) + ".";
        Change change = new Change(
                        what + (heap > driver.heap ? driver.caveat() : ""),
                        evidence.with("estimatedResultBytes", whole == 0 ? null : whole))
                .setSize(Keys.MAX_RESULT_SIZE, wanted)
                .curingFailure();
        if (heap > driver.heap) {
            change.setSize(driver.heapKey, heap);
        }
        if (heap < HEAP_PER_RESULT * wanted || !advice.propose(change)) {
            giveUp(advice, what, evidence);
        }
    }

    private static void giveUp(Advice advice, String what, Evidence evidence) {
        advice.report(
                FindingType.MEMORY_EXHAUSTED,
                what + " The driver cannot be given enough more.",
                evidence,
                "Write large results to storage instead of collecting them, or use a larger driver node.");
    }
}
