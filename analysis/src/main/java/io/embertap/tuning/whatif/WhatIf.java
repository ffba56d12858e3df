package io.embertap.tuning.whatif;

import io.embertap.failure.Ending;
import io.embertap.profile.RunProfile;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.TunedRun;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run's predicted time and cost at other sizes.
 *
 * @param simulatedMs what the same model gives at the size that the run had
 * @param error by what share that differs from the real time
 */
public record WhatIf(long actualMs, long simulatedMs, double error, List<Point> points) {
    private static final List<Double> SCALES = List.of(0.1, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0);
    private static final int MAX_SLOTS = 100_000;

    /** In local mode there is always one executor, and only its cores change. */
    public record Point(int executors, int cores, long durationMs, double coreHours) {}

    public static @Nullable WhatIf of(TunedRun run) {
        // A run that died did only part of its work, and no other size is sure to finish it.
        boolean died = Ending.of(run.profile).fatal() != null
                || (run.profile.run().state == RunProfile.State.LOST && !run.profile.run().replayed);
        StageGraph graph = died || run.slots > MAX_SLOTS ? null : StageGraph.of(run.profile);
        if (graph == null) {
            return null;
        }
        int coresEach = run.shape.local() ? 1 : Math.max(1, run.shape.executorCores());
        int units = Math.max(1, run.profile.run().peakCores / coresEach);
        List<Point> points = SCALES.stream()
                .map(scale -> (int) Math.max(1, Math.round(scale * units)))
                .distinct()
                .map(count -> {
                    int cores = count * coresEach;
                    long durationMs = graph.simulate(run.slotsOn(cores));
                    return new Point(
                            run.shape.local() ? 1 : count,
                            cores,
                            durationMs,
                            Advice.coreHours(graph.coreTimeMs(cores, durationMs)));
                })
                .toList();
        long simulatedMs = graph.simulate(run.slots);
        return new WhatIf(
                graph.actualMs(),
                simulatedMs,
                Math.round(1000.0 * Math.abs(simulatedMs - graph.actualMs()) / graph.actualMs()) / 1000.0,
                points);
    }
}
