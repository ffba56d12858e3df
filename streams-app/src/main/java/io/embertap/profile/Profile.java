package io.embertap.profile;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A run as its rules see it. Each part is loaded only if a rule asks for it. */
public interface Profile {
    RunProfile run();

    /** The app's allow-listed settings, or null if they never arrived. */
    @Nullable
    Map<String, String> settings();

    /** The finished stages that took the most slot time, heaviest first. */
    List<StageProfile> heaviestStages();

    ShuffleChecks shuffleChecks();

    Reruns reruns();

    ResultChecks resultChecks();
}
