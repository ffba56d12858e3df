package io.embertap.finding;

import io.embertap.protocol.AppInfo;
import io.embertap.protocol.RunKey;
import java.util.List;
import java.util.Map;

/** A run that a finding is about. */
public record AffectedApp(String runId, String appId, String cluster, Map<String, String> labels, List<String> mute) {
    /** An app that only its cluster tells of, and so has no run. */
    public static AffectedApp unheard(String appId, String cluster, String namespace) {
        return new AffectedApp(
                "", appId, cluster, namespace.isEmpty() ? Map.of() : Map.of("namespace", namespace), List.of());
    }

    public static AffectedApp of(RunKey run, AppInfo app) {
        return new AffectedApp(run.runId(), run.appId, run.cluster, app.labels, app.mute);
    }
}
