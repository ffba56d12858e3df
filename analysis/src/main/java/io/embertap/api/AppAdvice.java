package io.embertap.api;

import io.embertap.analysis.aggregate.StoredProfile;
import io.embertap.finding.Recommendation;
import io.embertap.profile.RunProfile;
import java.util.List;
import java.util.Map;

/** A record of the recommendations topic: all of a run's current advice. */
public record AppAdvice(
        String runId,
        String appId,
        String workload,
        String cluster,
        Map<String, String> labels,
        List<Recommendation> recommendations) {

    public static AppAdvice of(StoredProfile profile) {
        RunProfile run = profile.run();
        return new AppAdvice(
                run.runId,
                run.key.appId,
                run.app.workload,
                run.key.cluster,
                run.app.labels,
                profile.advice().recommendations());
    }
}
