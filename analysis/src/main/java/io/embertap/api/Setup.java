package io.embertap.api;

import io.embertap.driver.app.CheckStates;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.Environment;
import io.embertap.protocol.PartsInUse;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which parts of Embertap a live app has on.
 *
 * @param executors how many it has had so far
 * @param warnings what its listener found wrong with its settings
 */
public record Setup(long executors, List<Part> parts, List<String> warnings) {
    /**
     * One part.
     *
     * @param executors on how many it has started; absent for a part that is off or runs in the driver alone
     */
    public record Part(String name, String state, @Nullable Long executors) {}

    static @Nullable Setup of(RunProfile run, @Nullable Environment environment) {
        PartsInUse use = run.heartbeat == null ? null : run.heartbeat.parts;
        if (use == null) {
            return null;
        }
        // No executor that lacks the shuffle manager can start, so it is on all or none.
        boolean shuffles = run.app.shuffleCheck.equals(CheckStates.ON);
        List<Part> parts = new ArrayList<>(List.of(
                new Part("listener", CheckStates.ON, null),
                counted("plugin", use.plugin, use.withPlugin),
                counted("flame_graphs", use.flames, use.withFlames),
                counted("gpu_sampling", use.withGpuSampling > 0, use.withGpuSampling),
                new Part("shuffle_check", run.app.shuffleCheck, shuffles ? use.executors : null),
                new Part("result_check", run.app.resultCheck, null)));
        if (run.app.seal != null) {
            parts.add(new Part("seal", run.app.seal, null));
        }
        return new Setup(use.executors, parts, environment == null ? List.of() : environment.warnings);
    }

    private static Part counted(String name, boolean on, long executors) {
        return on ? new Part(name, CheckStates.ON, executors) : new Part(name, CheckStates.OFF, null);
    }
}
