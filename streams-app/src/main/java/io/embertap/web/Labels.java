package io.embertap.web;

import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Turns owner labels, whose names users choose, into Prometheus labels. */
final class Labels {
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
            "job",
            "instance",
            "alertname",
            "le",
            "quantile");

    private Labels() {}

    /** Of two names that come out the same, the first in the alphabet wins. */
    static Tags ofOwner(Map<String, String> labels) {
        Map<String, Tag> tags = new TreeMap<>();
        new TreeMap<>(labels).forEach((name, value) -> {
            String plain = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "_");
            String safe = plain.matches("[a-z].*") && !RESERVED.contains(plain) ? plain : "label_" + plain;
            tags.putIfAbsent(safe, Tag.of(safe, value));
        });
        return Tags.of(tags.values());
    }

    static String valueOf(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
