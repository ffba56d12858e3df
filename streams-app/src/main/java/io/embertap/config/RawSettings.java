package io.embertap.config;

import static java.util.Objects.requireNonNull;

import io.embertap.driver.config.Setting;
import io.embertap.driver.config.Spelling;
import io.embertap.driver.config.TextFile;
import io.embertap.driver.text.Credentials;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The settings as typed, each with where it came from. Later sources replace earlier ones. */
public final class RawSettings implements Setting.Source {
    static final String KAFKA = "kafka.";

    private static final String VARIABLE_PREFIX = "EMBERTAP_";
    private static final int MAX_QUOTED = 60;

    /** The test corpus, and what Kubernetes sets for each Service whose name starts with "embertap". */
    private static final Pattern NOT_A_SETTING =
            Pattern.compile("EMBERTAP_CORPUS|.*_SERVICE_(HOST|PORT(_.*)?)|.*_PORT_\\d+_(TCP|UDP).*");

    private final Map<String, Entry> entries = new TreeMap<>();
    private final Set<String> known = new TreeSet<>();

    private record Entry(String value, String origin) {}

    public RawSettings file(Path file) {
        read(file).forEach((key, value) -> set(key, value, file.toString()));
        return this;
    }

    /** Puts the Kafka client's own file beneath the other settings. Its keys that only the service may set are left out. */
    void includeKafkaFile(Predicate<String> reserved) {
        Optional<Path> file = find(ServiceKeys.KAFKA_FILE);
        entries.remove(ServiceKeys.KAFKA_FILE.key);
        file.ifPresent(path -> read(path).forEach((key, value) -> {
            Entry given = entries.get(KAFKA + key);
            if (!reserved.test(key) && (given == null || given.value.isEmpty())) {
                entries.put(KAFKA + key, new Entry(value, path.toString()));
            }
        }));
    }

    private static Map<String, String> read(Path file) {
        try {
            return TextFile.properties(file);
        } catch (IOException e) {
            throw new SettingException("cannot read the settings file " + file + ": " + e.getMessage());
        }
    }

    public RawSettings environment(Map<String, String> variables) {
        variables.forEach((name, value) -> {
            if (name.startsWith(VARIABLE_PREFIX)
                    && !NOT_A_SETTING.matcher(name).matches()
                    && !value.startsWith("tcp://")) {
                set(
                        name.substring(VARIABLE_PREFIX.length())
                                .toLowerCase(Locale.ROOT)
                                .replace('_', '.'),
                        value,
                        name);
            }
        });
        return this;
    }

    public RawSettings set(String key, String value, String origin) {
        boolean secret = Credentials.holdsSecret(key.strip());
        String bare = secret ? value : value.strip();
        if (!secret && bare.matches("\"[^\"]*\"|'[^']*'|\u201C[^\u201D]*\u201D")) {
            bare = bare.substring(1, bare.length() - 1);
        }
        entries.put(key.strip(), new Entry(bare, origin));
        return this;
    }

    Optional<String> asWritten(String key) {
        known.add(key);
        return Optional.ofNullable(entries.get(key)).map(Entry::value);
    }

    /** An empty value counts as unset, since templates leave variables empty. */
    @Override
    public <T> Optional<T> find(Setting<T> setting) {
        return asWritten(setting.key)
                .filter(value -> !value.isEmpty())
                .map(value -> setting.type
                        .parse(value)
                        .orElseThrow(() -> new SettingException(setting.key + origin(setting.key) + " must be "
                                + setting.type.expected + ", not " + quote(value))));
    }

    Set<String> keys() {
        return entries.keySet();
    }

    Map<String, String> kafka() {
        Map<String, String> client = new TreeMap<>();
        entries.forEach((key, entry) -> {
            if (key.startsWith(KAFKA) && !entry.value.isEmpty()) {
                client.put(key.substring(KAFKA.length()), entry.value);
            }
        });
        return client;
    }

    String describe(String key) {
        return quote(key) + origin(key);
    }

    private String origin(String key) {
        return " (from " + requireNonNull(entries.get(key)).origin + ")";
    }

    /** Refuses the first key that nothing has asked for, other than Kafka's. */
    void refuseUnknown(Set<String> kafkaKeys) {
        for (String key : entries.keySet()) {
            if (!known.contains(key) && !key.startsWith(KAFKA)) {
                throw unknown(key, kafkaKeys.contains(key) ? KAFKA + key : Spelling.nearest(key, known));
            }
        }
    }

    SettingException unknown(String key, String suggestion) {
        return new SettingException("unknown setting " + describe(key) + ". Did you mean " + suggestion + "?");
    }

    private static String quote(String text) {
        return "\"" + clip(text).replaceAll("\\p{Cntrl}", "?") + "\"";
    }

    private static String clip(String text) {
        return text.length() <= MAX_QUOTED ? text : text.substring(0, MAX_QUOTED) + "...";
    }
}
