package io.embertap.tuning.gpu;

import io.embertap.driver.app.SettingHints;
import io.embertap.finding.Evidence;
import io.embertap.protocol.ClusterManager;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.Footprint;
import io.embertap.tuning.rule.Keys;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;

/** Keeps Spark's scheduler from holding tasks back from a GPU. */
public final class GpuScheduling implements TuningRule {
    private static final String VENDOR = "spark.executor.resource.gpu.vendor";
    private static final String LOCALITY_WAIT = "spark.locality.wait";

    @Override
    public void judge(TunedRun run, Advice advice) {
        if (!run.rapids() || run.shape.executorCores() == 0) {
            return;
        }
        int cores = Footprint.ofExecutor(run, advice).cores;
        Evidence evidence = Rapids.evidence(run, advice);
        // Without a discovery script, an executor that asks for a GPU does not start.
        if (run.settings.fraction(Keys.EXECUTOR_GPUS, 0) == 0
                && run.environment.hints.contains(SettingHints.GPU_DISCOVERY_SCRIPT)) {
            Change change = new Change("Executors ask for no GPU, so two of them can land on one.", evidence)
                    .set(Keys.EXECUTOR_GPUS, 1)
                    .set(Keys.TASK_GPUS, "0.001");
            if (run.shape.manager() == ClusterManager.KUBERNETES && run.settings.text(VENDOR) == null) {
                change.set(VENDOR, "nvidia.com");
            }
            advice.propose(change);
        }
        double share = run.settings.fraction(Keys.TASK_GPUS, 0);
        if (share > 0 && (int) (1 / share) < run.slotsOn(cores)) {
            advice.propose(new Change(
                            "Each task claims so much of the GPU that only " + Math.max(1, (int) (1 / share))
                                    + " of an executor's " + cores
                                    + " cores work. RAPIDS limits the tasks on the GPU itself.",
                            evidence)
                    .set(Keys.TASK_GPUS, "0.001"));
        }
        if (run.shape.hosts() > 1 && !run.settings.textOr(LOCALITY_WAIT, "3s").matches("0+[a-z]*")) {
            advice.propose(new Change(
                            "Across " + run.shape.hosts()
                                    + " hosts, a GPU may stand idle while a task waits for the host of its data.",
                            new Evidence().with("hosts", run.shape.hosts()))
                    .set(LOCALITY_WAIT, 0));
        }
    }
}
