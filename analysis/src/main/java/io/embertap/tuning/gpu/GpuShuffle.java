package io.embertap.tuning.gpu;

import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.SHUFFLE_WRITE_BYTES;
import static java.util.Objects.requireNonNullElse;

import io.embertap.finding.Evidence;
import io.embertap.finding.Words;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Change;
import io.embertap.tuning.rule.Footprint;
import io.embertap.tuning.rule.Keys;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.rule.TuningRule;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Switches on RAPIDS' own shuffle, and gives it threads in step with the cores. */
public final class GpuShuffle implements TuningRule {
    private static final String THREADS = "spark.rapids.shuffle.multiThreaded.";
    private static final long MIN_SHUFFLED_BYTES = 64 * MIB;
    private static final int DEFAULT_THREADS = 20;
    private static final Pattern APACHE_VERSION = Pattern.compile("(3\\.[2-5]|4\\.[01])\\.\\d(?:-amzn-\\d+)?");
    private static final Map<String, String> DATABRICKS_SHIMS = Map.of("3.3.2", "332db", "3.4.1", "341db");

    @Override
    public void judge(TunedRun run, Advice advice) {
        long shuffled = run.total(SHUFFLE_WRITE_BYTES);
        if (!run.rapids() || shuffled < MIN_SHUFFLED_BYTES || !Rapids.atLeast(run, 22, 12)) {
            return;
        }
        Evidence evidence = Rapids.evidence(run, advice).with("shuffleWriteBytes", shuffled);
        String shim = shim(run);
        if (shim != null
                && run.settings.textOr(Keys.SHUFFLE_MANAGER, "sort").equalsIgnoreCase("sort")
                && GpuSetup.managerWouldLoad(run)) {
            advice.propose(new Change(
                            "The app shuffled " + Words.bytes(shuffled)
                                    + " through Spark's own manager. RAPIDS' reads and writes in parallel.",
                            evidence)
                    .set(Keys.SHUFFLE_MANAGER, "com.nvidia.spark.rapids.spark" + shim + ".RapidsShuffleManager"));
        }
        Footprint executor = Footprint.ofExecutor(run, advice);
        if (!advice.settings().textOr(Keys.SHUFFLE_MANAGER, "").endsWith("RapidsShuffleManager")
                || !run.settings
                        .textOr("spark.rapids.shuffle.mode", "MULTITHREADED")
                        .equalsIgnoreCase("MULTITHREADED")) {
            return;
        }
        int threads = run.shape.inCloud() && executor.cores >= 16 && executor.cores < 20 ? 28 : executor.cores * 3 / 2;
        Change change = new Change(
                "Executors of " + executor.cores + " cores can keep more of a shuffle of " + Words.bytes(shuffled)
                        + " under way.",
                evidence);
        for (String key : List.of(THREADS + "reader.threads", THREADS + "writer.threads")) {
            if (run.settings.number(key, DEFAULT_THREADS) < threads) {
                change.set(key, threads);
            }
        }
        advice.propose(change);
    }

    /** The part of the manager's class name that stands for the build of Spark. */
    private static @Nullable String shim(TunedRun run) {
        String version = requireNonNullElse(run.profile.run().app.sparkVersion, "");
        if (run.shape.platform().isDatabricks()) {
            return DATABRICKS_SHIMS.get(version);
        }
        return APACHE_VERSION.matcher(version).matches()
                ? version.substring(0, 5).replace(".", "")
                : null;
    }
}
