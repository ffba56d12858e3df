package io.embertap.tuning.gpu;

import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.OUTPUT_BYTES;

import io.embertap.driver.app.Platform;
import io.embertap.driver.app.SettingHints;
import io.embertap.finding.Evidence;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.Keys;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;

/** Changes what a platform or another setting does that works against RAPIDS. */
public final class GpuCompatibility implements TuningRule {
    private static final String REGISTRATOR = "spark.kryo.registrator";
    private static final String GPU_REGISTRATOR = "com.nvidia.spark.rapids.GpuKryoRegistrator";
    private static final String KRYO_BUFFER = "spark.kryoserializer.buffer.max";
    private static final String DELTA_WRITE = "spark.rapids.sql.format.delta.write.enabled";
    private static final String AUTO_SHUFFLE = "spark.databricks.adaptive.autoOptimizeShuffle.enabled";

    @Override
    public void judge(TunedRun run, Advice advice) {
        if (!run.rapids() || run.shape.executorCores() == 0) {
            return;
        }
        Platform platform = run.shape.platform();
        Evidence onPlatform = new Evidence().with("platform", platform.id());
        if (platform.vendor == Platform.Vendor.DATAPROC) {
            advice.propose(new Change(
                            "Dataproc's own optimizer and operators make plans that RAPIDS cannot run on the GPU.",
                            onPlatform)
                    .set("spark.dataproc.enhanced.optimizer.enabled", false)
                    .set("spark.dataproc.enhanced.execution.enabled", false));
        }
        if (platform == Platform.EMR && !run.environment.hints.contains(SettingHints.EXECUTOR_JAVA_OPTIONS)) {
            Change change = new Change("On EMR, transparent huge pages slow RAPIDS down.", onPlatform)
                    .set("spark.executor.extraJavaOptions", SettingHints.HUGE_PAGES_FLAG);
            if (!run.environment.hints.contains(SettingHints.DRIVER_JAVA_OPTIONS)) {
                change.set("spark.driver.extraJavaOptions", SettingHints.HUGE_PAGES_FLAG);
            }
            advice.propose(change);
        }
        if (run.settings.flag(AUTO_SHUFFLE, false)) {
            advice.propose(new Change("Databricks picks partition counts for CPUs, too many for a GPU.", onPlatform)
                    .set(AUTO_SHUFFLE, false));
        }
        if (!run.settings.flag(DELTA_WRITE, true) && run.total(OUTPUT_BYTES) > 0) {
            advice.propose(new Change(
                            "Delta writes are kept off the GPU.",
                            new Evidence().with("outputBytes", run.total(OUTPUT_BYTES)))
                    .set(DELTA_WRITE, true));
        }
        kryo(run, advice);
    }

    private static void kryo(TunedRun run, Advice advice) {
        String serializer = advice.settings().textOr(Keys.SERIALIZER, "");
        String registrators = run.settings.textOr(REGISTRATOR, "");
        Change change = new Change(
                "Kryo must know RAPIDS' classes, and have room for a batch.",
                new Evidence().with("serializer", serializer));
        // A list that was cut at the limit for names cannot be given back whole.
        if (!registrators.contains(GPU_REGISTRATOR) && registrators.length() < 200) {
            change.set(REGISTRATOR, registrators.isEmpty() ? GPU_REGISTRATOR : registrators + "," + GPU_REGISTRATOR);
        }
        if (run.settings.bytes(KRYO_BUFFER, MIB, 64 * MIB) < 512 * MIB) {
            change.setSize(KRYO_BUFFER, 512 * MIB);
        }
        if (serializer.endsWith("KryoSerializer")) {
            advice.propose(change);
        }
    }
}
