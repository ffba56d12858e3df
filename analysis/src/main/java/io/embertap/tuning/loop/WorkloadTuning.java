package io.embertap.tuning.loop;

import static io.embertap.driver.config.Durations.HOUR_MS;

import io.embertap.finding.AffectedApp;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A record of the tuning topic: what the loop has done to a workload, and will do next.
 *
 * @param launchId of its latest run under {@code embertap run}
 * @param lastRunId the latest run that has been taken into account
 * @param partitionSensitive whether its partitions are left alone, since its results depend on them
 * @param steps oldest first
 * @param savedCoreMs by day since 1970
 */
public record WorkloadTuning(
        String name,
        String cluster,
        Map<String, String> labels,
        @Nullable String launchId,
        String lastRunId,
        boolean partitionSensitive,
        List<Step> steps,
        Map<Integer, Long> savedCoreMs) {

    public static WorkloadTuning of(TuningHistory history, Observation run) {
        AffectedApp app = run.member();
        return new WorkloadTuning(
                run.workload(),
                app.cluster(),
                app.labels(),
                history.launchId,
                app.runId(),
                history.partitionSensitive,
                List.copyOf(history.steps),
                new TreeMap<>(history.savedCoreMs));
    }

    public double savedCoreHours(int firstDay, int lastDay) {
        return savedCoreMs.entrySet().stream()
                        .filter(day -> day.getKey() >= firstDay && day.getKey() <= lastDay)
                        .mapToLong(Map.Entry::getValue)
                        .sum()
                / HOUR_MS;
    }
}
