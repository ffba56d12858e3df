package io.embertap.api;

import io.embertap.profile.Machine;
import io.embertap.protocol.ClusterManager;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Footprint;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.shape.Shape;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The executors that a run had, and the machines that they ran on. */
public record ResourceDetail(
        ClusterManager manager,
        int executors,
        int executorCores,
        int executorGpus,
        long executorHeapBytes,
        long executorMemoryBytes,
        int hosts,
        int executorsPerHost,
        boolean ephemeralNodes,
        @Nullable Machine worker,
        @Nullable Integer workers,
        List<String> notes) {

    static ResourceDetail of(TunedRun run) {
        Shape shape = run.shape;
        Footprint executor = Footprint.ofExecutor(run, new Advice(run));
        return new ResourceDetail(
                shape.manager(),
                shape.executors(),
                shape.executorCores(),
                shape.executorGpus(),
                executor.heap,
                executor.total(),
                shape.hosts(),
                shape.executorsPerHost(),
                shape.ephemeralNodes(),
                shape.worker(),
                shape.workers(),
                shape.notes());
    }
}
