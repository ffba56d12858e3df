package io.embertap.api;

import io.embertap.tuning.loop.Bounds;
import io.embertap.tuning.loop.Step;
import io.embertap.tuning.loop.WorkloadTuning;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A workload's tuning, as the API gives it.
 *
 * @param settings for its next run
 * @param keptSettings the part of those that a run has proven
 * @param partitionSensitive whether its partitions are left alone, since its results depend on them
 * @param steps oldest first
 * @param savedCoreHours against its runs under the owner's settings
 */
public record TuningDetail(
        String id,
        String name,
        String cluster,
        @Nullable String launchId,
        String lastRunId,
        Map<String, String> settings,
        Map<String, String> keptSettings,
        boolean partitionSensitive,
        List<Step> steps,
        double savedCoreHours,
        Bounds bounds) {

    /** The bounds are applied again here, so that they hold from the moment that they are set, whatever is stored. */
    public static TuningDetail of(WorkloadTuning tuning, Bounds bounds) {
        List<Step> admitted = tuning.steps().stream()
                .filter(step -> bounds.admit(step.settings()))
                .toList();
        return new TuningDetail(
                WorkloadKey.of(tuning).id(),
                tuning.name(),
                tuning.cluster(),
                tuning.launchId(),
                tuning.lastRunId(),
                Step.settingsOf(admitted, Step::stands),
                Step.settingsOf(admitted, step -> step.verdict() == Step.Verdict.KEPT),
                tuning.partitionSensitive(),
                tuning.steps(),
                tuning.savedCoreHours(0, Integer.MAX_VALUE),
                bounds);
    }
}
