package io.embertap.driver.text;

import io.embertap.protocol.Strings;
import io.embertap.protocol.Text;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes a text fit to send. By default names and structure pass, and prose does not, since it can quote a row. */
public final class Scrubber {
    /** Callers need keep no more of a text than this. It is well past the cap, so a secret at the cap is seen whole. */
    public static final int INPUT_LIMIT = 4000;

    private static final int TEXT_LIMIT = 1000;
    private static final int NAME_LIMIT = 200;
    private static final Pattern EMAIL = Pattern.compile(
            "(?U)(?<!://|[\\w.%+-])[\\w.%+-]{1,128}+@[\\w-]{1,63}(?:\\.[\\w-]{1,63}){1,8}|[\\w.+-]{1,64}%40[\\w.-]{1,256}");

    /** A value may hold blanks and commas, so all that follows it goes too. */
    private static final Pattern PARTITION_VALUE =
            Pattern.compile("(?is)(/(?!\\s|\\*[\\s+])[^/='\"()\\n]{1,256}?(?:=|%3D)).*");

    private static final Pattern AFTER_A_PATH = Pattern.compile("(?s)[?;('\"].*");
    private static final Pattern OPERATOR =
            Pattern.compile("WholeStageCodegen \\(\\d+\\)|(?:Scan |Execute )?[A-Za-z]{1,64}+(?:(?<=RDD)\\d)?");

    final Credentials credentials;
    private final TextMode mode;

    public Scrubber(TextMode mode, Credentials credentials) {
        this.mode = mode;
        this.credentials = credentials;
    }

    /** Returns null if none of it may be sent. */
    public @Nullable String scrub(Text.Kind kind, String text) {
        switch (kind) {
            case ID:
                return text;
            case LABEL:
                return label(text);
            case NAME:
                return name(text);
            case OPERATOR:
                return operator(text);
            case DESCRIPTION:
                return free(text, () -> description(text));
            case PATH:
                return free(text, () -> path(text));
            case ERROR:
                return error(text);
            default:
                return mode == TextMode.PLAIN ? name(text) : null;
        }
    }

    /** A name is sent in every mode, since runs are found and told apart by it. */
    public String name(String text) {
        return mode == TextMode.PLAIN ? label(text) : Strings.clip(withoutAddresses(clean(text)), NAME_LIMIT);
    }

    public String label(String text) {
        return Strings.clip(clean(text), NAME_LIMIT);
    }

    /** The kind of a plan node alone, since a scan's name can go on to hold a path or a whole query. */
    public static String operator(String nodeName) {
        Matcher kind = OPERATOR.matcher(nodeName);
        return kind.lookingAt() ? kind.group() : "Unknown";
    }

    private @Nullable String error(String text) {
        if (mode == TextMode.NONE) {
            return null;
        }
        Trace trace = new Trace(Traces.shorten(text));
        String told = mode == TextMode.PLAIN
                ? credentials.removeFrom(trace.prose())
                : trace.structure(name -> Strings.clip(path(name), NAME_LIMIT));
        return Strings.clip(told, TEXT_LIMIT).trim()
                + trace.usersFrames().stream()
                        .map(frame -> "\nat " + name(frame))
                        .collect(Collectors.joining());
    }

    private @Nullable String free(String text, Supplier<String> masked) {
        return mode == TextMode.NONE
                ? null
                : Strings.clip(mode == TextMode.PLAIN ? clean(text) : masked.get(), TEXT_LIMIT)
                        .trim();
    }

    /** Literals go before most credentials, since a quote that went with one would turn the strings inside out. */
    private String description(String text) {
        String quoted = toFirstPartition(credentials.removeUnquotedFrom(Strings.clip(text, INPUT_LIMIT)));
        return withoutAddresses(clean(Statements.withoutLiterals(quoted)));
    }

    private String path(String text) {
        return withoutAddresses(
                toFirstPartition(AFTER_A_PATH.matcher(clean(text)).replaceFirst("")));
    }

    private String clean(String text) {
        return credentials.removeFrom(Strings.clip(text, INPUT_LIMIT));
    }

    private static String withoutAddresses(String text) {
        return text.contains("@") || text.contains("%40") ? EMAIL.matcher(text).replaceAll(Credentials.MASK) : text;
    }

    private static String toFirstPartition(String text) {
        return PARTITION_VALUE.matcher(text).replaceFirst("$1" + Credentials.MASK);
    }
}
