package io.embertap.protocol.text;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes free text fit to send: capped, without credentials, and masked or left out as the mode says. */
public final class Scrubber {
    /** Callers need keep no more of a text than this. It is well past the cap, so a secret at the cap is seen whole. */
    public static final int INPUT_LIMIT = 4000;

    private static final int TEXT_LIMIT = 1000;
    private static final int NAME_LIMIT = 200;
    private static final Pattern CALL_SITE =
            Pattern.compile("[\\w$]{1,80} at (?:[\\w$./-]{1,160}\\.(?:java|scala|py|R|kt)|<\\w+>):\\d+");
    private static final Pattern STACK_FRAME = Pattern.compile("(?m)^[ \\t]+(?:at |\\.\\.\\. \\d+ more).*\\R?");

    /** Python names the error after its frames, where the cap would cut it off. */
    private static final Pattern PYTHON_FRAMES =
            Pattern.compile("Traceback \\(most recent call last\\):\\R(?:[ \\t].*\\R)*+");

    private static final Pattern OPERATOR =
            Pattern.compile("WholeStageCodegen \\(\\d+\\)|(?:Scan |Execute )?[A-Za-z]{1,64}+(?:(?<=RDD)\\d)?");

    private final TextMode mode;
    private final Credentials credentials;

    public Scrubber(TextMode mode, Credentials credentials) {
        this.mode = mode;
        this.credentials = credentials;
    }

    /** An error message or a reason. Stack frames are left out. */
    public @Nullable String error(@Nullable String text) {
        if (text == null) {
            return null;
        }
        String withoutPython = PYTHON_FRAMES.matcher(wholeWords(text)).replaceAll("");
        return scrub(STACK_FRAME.matcher(withoutPython).replaceAll(""), true);
    }

    /** A job description, a query or a stage's name. A plain call site stays as it is. */
    public @Nullable String description(@Nullable String text) {
        if (text == null || mode == TextMode.NONE) {
            return null;
        }
        return CALL_SITE.matcher(text).matches() ? name(text) : scrub(text, false);
    }

    /** A plan node's description, in which literals cannot be told from column names. */
    public @Nullable String planDetail(@Nullable String text) {
        return text == null || mode != TextMode.PLAIN ? null : name(text);
    }

    /** A name that identifies something, such as an app's. It is sent in every mode. */
    public String name(String text) {
        return clip(credentials.removeFrom(clip(text, INPUT_LIMIT)), NAME_LIMIT);
    }

    /** The kind of a plan node alone, since a scan's name can go on to hold a path or a whole query. */
    public static String operator(String nodeName) {
        Matcher kind = OPERATOR.matcher(nodeName);
        return kind.lookingAt() ? kind.group() : "Unknown";
    }

    /** Cuts text to a length, never through a surrogate pair. */
    public static String clip(String text, int length) {
        if (text.length() <= length) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(length - 1)) ? length - 1 : length);
    }

    /** With its frames gone, even the end of a long message is sent, and half a secret there would not be known. */
    private static String wholeWords(String text) {
        if (text.length() < INPUT_LIMIT - 1) {
            return text;
        }
        int end = Math.min(text.length(), INPUT_LIMIT);
        while (end > 0 && !Character.isWhitespace(text.charAt(end - 1))) {
            end--;
        }
        return end == 0 ? clip(text, INPUT_LIMIT) : text.substring(0, end);
    }

    private @Nullable String scrub(String text, boolean keepSmallNumbers) {
        if (mode == TextMode.NONE) {
            return null;
        }
        String clean = credentials.removeFrom(clip(text, INPUT_LIMIT));
        return clip(mode == TextMode.MASKED ? Literals.mask(clean, keepSmallNumbers) : clean, TEXT_LIMIT)
                .trim();
    }
}
