package io.embertap.driver.config;

import io.embertap.driver.text.Credentials;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads Spark's settings as Spark does. A blank or malformed value reads as unset. */
public final class SparkSettings implements Setting.Source {
    private static final Pattern TIME = Pattern.compile("(-?\\d{1,18})(us|ms|s|m|min|h|d)?");

    private final Map<String, String> values;

    public SparkSettings(Map<String, String> values) {
        this.values = values;
    }

    /** Returns the value of the first of the keys that is set. */
    public @Nullable String text(String... keys) {
        for (String key : keys) {
            String value = values.get(key);
            if (value != null && !value.trim().isEmpty()) {
                return value.trim();
            }
        }
        return null;
    }

    @Override
    public <T> Optional<T> find(Setting<T> setting) {
        return Optional.ofNullable(text(setting.key)).flatMap(setting.type::parse);
    }

    public String textOr(String key, String fallback) {
        String value = text(key);
        return value == null ? fallback : value;
    }

    /** Splits a value at its commas, as Spark does. */
    public List<String> list(String key) {
        return Stream.of(textOr(key, "").split(",", -1))
                .map(String::trim)
                .filter(item -> !item.isEmpty())
                .collect(Collectors.toList());
    }

    public boolean flag(String key, boolean fallback) {
        String value = textOr(key, "");
        return value.equalsIgnoreCase("true") || (fallback && !value.equalsIgnoreCase("false"));
    }

    public long number(String key, long fallback) {
        String value = textOr(key, "");
        return value.matches("[-+]?\\d{1,18}") ? Long.parseLong(value) : fallback;
    }

    public double fraction(String key, double fallback) {
        String value = textOr(key, "");
        return value.matches("\\+?(?:\\d{1,9}\\.?\\d{0,18}|\\.\\d{1,18})(?:[eE][-+]?\\d)?[dDfF]?")
                ? Double.parseDouble(value)
                : fallback;
    }

    /** Each of Spark's durations has its own unit for a bare number. */
    public long millis(String key, TimeUnit bareUnit, long fallback) {
        Matcher time = TIME.matcher(textOr(key, "").toLowerCase(Locale.ROOT));
        if (!time.matches()) {
            return fallback;
        }
        return (time.group(2) == null ? bareUnit : unitOf(time.group(2))).toMillis(Long.parseLong(time.group(1)));
    }

    private static TimeUnit unitOf(String suffix) {
        switch (suffix) {
            case "us":
                return TimeUnit.MICROSECONDS;
            case "ms":
                return TimeUnit.MILLISECONDS;
            case "s":
                return TimeUnit.SECONDS;
            case "h":
                return TimeUnit.HOURS;
            case "d":
                return TimeUnit.DAYS;
            default:
                return TimeUnit.MINUTES;
        }
    }

    public long bytes(String key, long bareUnit, long fallback) {
        Long bytes = Sizes.parseBytes(textOr(key, ""), bareUnit);
        return bytes == null ? fallback : bytes;
    }

    /** Returns the settings under a prefix, with the prefix taken off. */
    public Map<String, String> under(String prefix) {
        Map<String, String> found = new TreeMap<>();
        values.forEach((key, value) -> {
            if (key.startsWith(prefix) && key.length() > prefix.length()) {
                found.put(key.substring(prefix.length()), Credentials.holdsSecret(key) ? value : value.trim());
            }
        });
        return found;
    }
}
