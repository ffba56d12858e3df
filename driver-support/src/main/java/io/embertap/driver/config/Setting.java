package io.embertap.driver.config;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** The one declaration of a setting. Parsing, errors, suggestions and the manual's tables all come from it. */
public final class Setting<T> {
    public final String key;
    public final ValueType<T> type;

    /** Its default as it would be typed, or empty if it has none. */
    public final String fallback;

    /** For the manual, in Markdown. */
    public final String meaning;

    private Setting(String key, ValueType<T> type, String fallback, String meaning) {
        this.key = key;
        this.type = type;
        this.fallback = fallback;
        this.meaning = meaning;
    }

    /** For a key that holds a name of the user's, as {@code links.NAME.url} does. */
    public Setting<T> named(String name) {
        return new Setting<>(key.replace("NAME", name), type, fallback, meaning);
    }

    /** Where values are read from. */
    public interface Source {
        <T> Optional<T> find(Setting<T> setting);

        /** For a setting that has a default. */
        default <T> T get(Setting<T> setting) {
            return find(setting)
                    .orElseGet(() -> setting.type.parse(setting.fallback).orElseThrow(IllegalStateException::new));
        }
    }

    /** Settings that share a prefix and a table of the manual. */
    public static final class Group {
        public final String prefix;
        private final List<Setting<?>> members = new ArrayList<>();

        public Group(String prefix) {
            this.prefix = prefix;
        }

        public <T> Setting<T> declare(String name, ValueType<T> type, String fallback, String meaning) {
            Setting<T> setting = new Setting<>(prefix + name, type, fallback, meaning);
            members.add(setting);
            return setting;
        }

        public List<Setting<?>> members() {
            return Collections.unmodifiableList(members);
        }
    }
}
