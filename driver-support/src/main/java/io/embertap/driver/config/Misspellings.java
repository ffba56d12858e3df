package io.embertap.driver.config;

import static io.embertap.driver.config.ListenerKeys.PREFIX;

import io.embertap.protocol.Strings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.jspecify.annotations.Nullable;

/** Finds the keys that were meant for Embertap and that nothing reads, since Spark takes any key without a word. */
final class Misspellings {
    private static final List<String> KEYS = ListenerKeys.ALL.members().stream()
            .map(setting -> setting.key.substring(PREFIX.length()))
            .collect(Collectors.toList());

    private static final String KAFKA = "kafka.";
    private static final String LABELS = "labels.";
    private static final int MAX_SHOWN = 100;
    private static final Pattern PRODUCT_AND_REST = Pattern.compile("(?is)(?:spark[._])?(e[a-z-]{6,9})[._](.+)");
    private static final Pattern VARIABLE = Pattern.compile("spark\\.[\\w.]{0,40}Env\\.EMBERTAP_(\\w+)");

    private Misspellings() {}

    static List<String> in(Map<String, String> settings) {
        List<String> found = new ArrayList<>();
        new TreeMap<>(settings).forEach((key, value) -> {
            String meant = meant(key, value);
            if (meant != null && !meant.equals(key)) {
                found.add(Strings.clip(key, MAX_SHOWN)
                        + (VARIABLE.matcher(key).matches()
                                ? " sets a variable, and the listener reads none"
                                : " is not a setting, and has no effect")
                        + ". Did you mean " + Strings.clip(meant, MAX_SHOWN) + "?");
            }
        });
        return found;
    }

    /** Returns null for a key that is none of our business. */
    private static @Nullable String meant(String key, String value) {
        for (Part part : Part.values()) {
            if (value.contains(part.className) && Spelling.isTypoOf(key, part.key)) {
                return part.key;
            }
        }
        Matcher variable = VARIABLE.matcher(key);
        if (variable.matches()) {
            return PREFIX + nearest(variable.group(1).toLowerCase(Locale.ROOT).replace('_', '.'));
        }
        Matcher parts = PRODUCT_AND_REST.matcher(key);
        return parts.matches() && (parts.group(1).equals("embertap") || Spelling.isTypoOf(parts.group(1), "embertap"))
                ? PREFIX + nearest(parts.group(2))
                : null;
    }

    private static String nearest(String name) {
        if (KEYS.contains(name)) {
            return name;
        }
        int dot = name.indexOf('.') + 1;
        String family = name.substring(0, dot);
        String rest = name.substring(dot);
        if (!rest.isEmpty() && (family.equals(LABELS) || Spelling.isTypoOf(family, LABELS))) {
            return LABELS + rest;
        }
        String ours = Spelling.nearest(name, KEYS);
        if (Spelling.isTypoOf(name, ours)) {
            return ours;
        }
        Set<String> producerKeys = producerKeys();
        if (family.equals(KAFKA) || Spelling.isTypoOf(family, KAFKA)) {
            // A name that is like none of Kafka's is passed on: login and config plugins have keys of their own.
            String kafkas = Spelling.nearest(rest, producerKeys);
            return KAFKA + (Spelling.isTypoOf(rest, kafkas) ? kafkas : rest);
        } else if (producerKeys.contains(name)) {
            return KAFKA + name;
        }
        String stem = name.substring(0, Math.min(name.length(), 5)).toLowerCase(Locale.ROOT);
        return ours.startsWith(stem)
                ? ours
                : KEYS.stream().filter(key -> key.startsWith(stem)).findFirst().orElse(ours);
    }

    private static Set<String> producerKeys() {
        try {
            return ProducerConfig.configNames();
        } catch (LinkageError noKafkaClient) {
            return Collections.singleton("bootstrap.servers");
        }
    }
}
