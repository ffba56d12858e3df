package io.embertap.web;

import io.prometheus.metrics.model.snapshots.Labels;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Makes the owner labels, whose names users choose, safe for Prometheus. */
final class OwnerLabels {
    /** Ours, and those that Prometheus and Alertmanager give a meaning. */
    private static final Set<String> RESERVED = Set.of(
            "cluster",
            "workload",
            "app_id",
            "app_ids",
            "run_id",
            "name",
            "platform",
            "spark_version",
            "state",
            "outcome",
            "id",
            "type",
            "severity",
            "confidence",
            "gpu",
            "executor",
            "model",
            "reason",
            "job",
            "instance",
            "alertname",
            "le",
            "quantile");

    private static final Pattern NOT_ALLOWED = Pattern.compile("[^a-z0-9]+");

    private OwnerLabels() {}

    /** Of two names that come out the same, the first in the alphabet wins. */
    static Labels of(Map<String, String> labels) {
        Map<String, String> safe = new TreeMap<>();
        new TreeMap<>(labels).forEach((name, value) -> {
            String plain = NOT_ALLOWED.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("_");
            boolean fits = !plain.isEmpty() && plain.charAt(0) >= 'a' && !RESERVED.contains(plain);
            safe.putIfAbsent(fits ? plain : "label_" + plain, value);
        });
        return Labels.of(List.copyOf(safe.keySet()), List.copyOf(safe.values()));
    }
}
