package io.embertap.driver.config;

import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The values that a setting takes: how they are read, and how errors and the manual describe them. */
public final class ValueType<T> {
    public static final ValueType<String> TEXT = new ValueType<>("any text", text -> text);
    public static final ValueType<Boolean> FLAG =
            matching("true or false", "(?i)true|false").map(Boolean::valueOf);
    public static final ValueType<String> NAME =
            matching("up to 100 letters, digits, dots, dashes and underscores", "[\\w.-]{1,100}");
    public static final ValueType<Long> SECOND_OR_MORE = within(
            "a duration of 1s or more with its unit, such as 90s, 2m or 7d",
            Durations::parseMillis,
            1000,
            Long.MAX_VALUE);

    private static final int MAX_MATCHED = 4096;

    /** Completes "must be". */
    public final String expected;

    private final Function<String, @Nullable T> parser;

    /** The parser returns null for text that it refuses. */
    public ValueType(String expected, Function<String, @Nullable T> parser) {
        this.expected = expected;
        this.parser = parser;
    }

    public static ValueType<String> matching(String expected, String pattern) {
        return new ValueType<>(expected, text -> text.length() < MAX_MATCHED && text.matches(pattern) ? text : null);
    }

    public static ValueType<Integer> number(int least, int most) {
        return within(
                        "a number from " + least + " to " + most,
                        text -> text.matches("\\d{1,9}") ? Long.valueOf(text) : null,
                        least,
                        most)
                .map(Long::intValue);
    }

    /** In milliseconds. */
    public static ValueType<Long> duration(String least, String most) {
        return range("a duration", Durations::parseMillis, least, most);
    }

    /** In bytes. */
    public static ValueType<Long> size(String least, String most) {
        return range("a size", text -> Sizes.parseBytes(text, 1), least, most);
    }

    public Optional<T> parse(String text) {
        return Optional.ofNullable(parser.apply(text));
    }

    /** The step may refuse a value too, by returning null. */
    public <R> ValueType<R> map(Function<T, @Nullable R> step) {
        return new ValueType<>(expected, text -> parse(text).map(step).orElse(null));
    }

    private static ValueType<Long> range(
            String kind, Function<String, @Nullable Long> parser, String least, String most) {
        return within(
                kind + " from " + least + " to " + most,
                parser,
                Objects.requireNonNull(parser.apply(least)),
                Objects.requireNonNull(parser.apply(most)));
    }

    private static ValueType<Long> within(
            String expected, Function<String, @Nullable Long> parser, long least, long most) {
        return new ValueType<>(expected, parser).map(value -> value >= least && value <= most ? value : null);
    }
}
