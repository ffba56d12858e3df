package io.embertap.tuning.gpu;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.protocol.TaskColumn.SHUFFLE_WRITE_BYTES;

import io.embertap.driver.app.FindingType;
import io.embertap.driver.app.Platform;
import io.embertap.driver.app.SettingHints;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Keys;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Reports what is wrong with a RAPIDS set-up and cannot be put right with a value that is safe to paste. */
public final class GpuSetup implements TuningRule {
    @Override
    public void judge(TunedRun run, Advice advice) {
        if (!run.rapids() || run.shape.executorCores() == 0) {
            return;
        }
        Set<String> hints = run.environment.hints;
        Map<String, String> remedies = new LinkedHashMap<>();
        if (run.environment.rapidsVersions.size() > 1) {
            remedies.put(
                    "The settings name RAPIDS jars of versions " + String.join(" and ", run.environment.rapidsVersions)
                            + ".",
                    "Keep one jar.");
        }
        double share = run.settings.fraction("spark.rapids.memory.gpu.allocFraction", 1);
        if (share <= 0.5 && Rapids.shortOfMemory(run)) {
            remedies.put(
                    "RAPIDS ran short of GPU memory, and may take only " + Math.round(100 * share) + "% of it.",
                    "Unless the GPU is shared, remove spark.rapids.memory.gpu.allocFraction and maxAllocFraction.");
        }
        if (run.shape.executorsPerHost() > 1
                && !run.limits.forbids(Keys.EXECUTOR_GPUS)
                && advice.settings().fraction(Keys.EXECUTOR_GPUS, 0) == 0) {
            remedies.put(
                    "Executors share hosts and ask for no GPU, so two of them can land on one.",
                    "Set spark.executor.resource.gpu.amount=1 and spark.executor.resource.gpu.discoveryScript.");
        }
        if (run.total(SHUFFLE_WRITE_BYTES) >= GIB
                && run.settings.text(Keys.SHUFFLE_MANAGER) == null
                && !run.limits.forbids(Keys.SHUFFLE_MANAGER)
                && !managerWouldLoad(run)) {
            remedies.put(
                    "Executors fetch the RAPIDS jar too late to use its shuffle manager.",
                    "Put the jar on every node, and add it to spark.executor.extraClassPath.");
        }
        if (run.shape.platform() == Platform.EMR
                && hints.contains(SettingHints.EXECUTOR_JAVA_OPTIONS)
                && !hints.contains(SettingHints.HUGE_PAGES_OFF)) {
            remedies.put(
                    "On EMR, transparent huge pages slow RAPIDS down.",
                    "Add " + SettingHints.HUGE_PAGES_FLAG + " to the app's own spark.executor.extraJavaOptions.");
        }
        if (!remedies.isEmpty()) {
            advice.report(
                    FindingType.GPU_SETUP,
                    String.join(" ", remedies.keySet()),
                    Rapids.evidence(run, advice)
                            .with("platform", run.shape.platform().id()),
                    String.join(" ", remedies.values()));
        }
    }

    /** Before Spark 4, an executor makes its shuffle manager before it fetches the app's jars. */
    static boolean managerWouldLoad(TunedRun run) {
        return run.shape.local()
                || run.sparkAtLeast(4, 0)
                || !run.environment.hints.contains(SettingHints.RAPIDS_JAR_FETCHED);
    }
}
