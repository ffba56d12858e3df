package io.embertap.finding;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.protocol.AppInfo;
import io.embertap.protocol.RunKey;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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

    /** One workload in two clusters or namespaces runs on other machines and data. */
    public String workloadKey(String workload) {
        return Stream.of(cluster, scopeOf(labels), workload)
                .map(part -> URLEncoder.encode(part, UTF_8))
                .collect(Collectors.joining(":"));
    }

    /** The namespace or queue, or nothing. */
    public static String scopeOf(Map<String, String> labels) {
        return labels.getOrDefault("namespace", labels.getOrDefault("queue", ""));
    }
}
