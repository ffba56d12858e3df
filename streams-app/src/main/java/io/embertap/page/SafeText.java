package io.embertap.page;

import io.embertap.protocol.Strings;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes a log's text safe to put on one line. */
public final class SafeText {
    private static final Pattern BREAKS_AND_CONTROLS =
            Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202a-\\u202e\\u2066-\\u2069 ]+");

    private SafeText() {}

    /** Control characters could drive a terminal, or start a line of their own in a settings file. */
    public static String line(String text) {
        return BREAKS_AND_CONTROLS.matcher(text).replaceAll(" ").strip();
    }

    public static String line(@Nullable String raw, int width) {
        String text = raw == null ? "" : line(raw);
        return text.length() <= width ? text : Strings.clip(text, width - 3) + "...";
    }

    /** A name that stays inside its directory. */
    public static String fileName(String text) {
        return text.replaceAll("[^\\w.-]|^\\.", "_");
    }
}
