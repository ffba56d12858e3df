package io.embertap.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The labels of a series, in the order of their names. Owner labels, whose names users choose, are made safe. */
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

    static final Labels NONE = new Labels(new TreeMap<>());

    private final NavigableMap<String, String> values;
    private byte @Nullable [] text;

    private Labels(NavigableMap<String, String> values) {
        this.values = values;
    }

    /** Of two names that come out the same, the first in the alphabet wins. */
    static Labels ofOwner(Map<String, String> labels) {
        NavigableMap<String, String> safe = new TreeMap<>();
        new TreeMap<>(labels).forEach((name, value) -> {
            String plain = NOT_ALLOWED.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("_");
            boolean fits = !plain.isEmpty() && plain.charAt(0) >= 'a' && !RESERVED.contains(plain);
            safe.putIfAbsent(fits ? plain : "label_" + plain, value);
        });
        return new Labels(safe);
    }

    static Labels of(String... namesAndValues) {
        return NONE.and(namesAndValues);
    }

    Labels and(String... namesAndValues) {
        NavigableMap<String, String> more = new TreeMap<>(values);
        for (int name = 0; name < namesAndValues.length; name += 2) {
            more.put(namesAndValues[name], namesAndValues[name + 1]);
        }
        return new Labels(more);
    }

    /** As they follow a series' name. Most of a run's series share one set, so it is written once. */
    byte[] text() {
        if (text == null) {
            StringJoiner joined = new StringJoiner(",", "{", "}").setEmptyValue("");
            values.forEach((name, value) -> joined.add(name + "=\""
                    + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + "\""));
            text = joined.toString().getBytes(UTF_8);
        }
        return text;
    }

    static String valueOf(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
