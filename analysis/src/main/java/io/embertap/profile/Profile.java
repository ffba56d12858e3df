package io.embertap.profile;

import io.embertap.protocol.Environment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A run as its rules see it. Each part is loaded only if a rule asks for it. */
public interface Profile {
    RunProfile run();

    /** The app's allow-listed settings, or null if they never arrived. */
    @Nullable
    Environment environment();

    ClusterDescription cluster();

    List<StageProfile> stages();

    List<ExecutorProfile> executors();

    Timeline timeline();

    Failures failures();

    Errors errors();

    MemoryFaults memoryFaults();

    ResourceProfiles resourceProfiles();

    QueryFacts queryFacts();

    GpuUsage gpuUsage();

    /** The finished stages that took the most slot time, heaviest first. */
    List<StageProfile> heaviestStages();

    ShuffleChecks shuffleChecks();

    Reruns reruns();

    ResultChecks resultChecks();

    List<StreamProfile> streams();

    @Nullable
    SqlProfile sqlExecution(long sqlId);

    /** Its first attempt. */
    @Nullable
    StageProfile stage(int stageId);
}
