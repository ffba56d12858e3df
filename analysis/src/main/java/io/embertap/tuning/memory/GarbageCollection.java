package io.embertap.tuning.memory;

import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static io.embertap.protocol.TaskColumn.JVM_GC_TIME;

import io.embertap.finding.Words;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.Footprint;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;

/** Gives more heap to executors that spend their time collecting a full one. */
public final class GarbageCollection implements TuningRule {

    @Override
    public void judge(TunedRun run, Advice advice) {
        Footprint executor = Footprint.ofExecutor(run, advice);
        long gcMs = run.total(JVM_GC_TIME);
        long runMs = run.total(EXECUTOR_RUN_TIME);
        int widest = run.finished.stream().mapToInt(stage -> stage.tasks).max().orElse(run.slots);
        long savedMs = gcMs / Math.min(run.slots, widest);
        long peak = run.executorPeak(Footprint.HEAP_PEAK);
        double share = (double) gcMs / Math.max(1, runMs);
        // A young JVM collects often while its heap is still growing, which a higher limit does not change.
        double fill = (double) peak / executor.asRun().heap;
        boolean pressed = peak == 0 ? share >= 0.25 : (share >= 0.15 && fill >= 0.6) || (share >= 0.08 && fill >= 0.95);
        if (!pressed || !run.isWorthSaving(savedMs) || run.hasProfiledExecutors()) {
            return;
        }
        executor.largerHeap((long) (executor.heap * (share >= 0.5 ? 3 : share >= 0.3 ? 2 : 1.5)), executor.fairLimit())
                .ifPresent(heap -> advice.propose(new Change(
                                "Tasks spent " + Words.percent(gcMs, runMs)
                                        + " of their time in garbage collection, in a heap of "
                                        + Words.bytes(executor.asRun().heap) + "." + executor.caveat(),
                                executor.evidence()
                                        .with("jvmGcTime", gcMs)
                                        .with("executorRunTime", runMs)
                                        .with("peakHeapBytes", peak == 0 ? null : peak))
                        .setSize(executor.heapKey, heap)
                        .saving(savedMs)));
    }
}
