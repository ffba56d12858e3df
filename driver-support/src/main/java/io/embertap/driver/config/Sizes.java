package io.embertap.driver.config;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads and writes sizes as Spark settings do: {@code 512m}, {@code 2GB}, in steps of 1024. */
public final class Sizes {
    public static final long KIB = 1L << 10;
    public static final long MIB = 1L << 20;
    public static final long GIB = 1L << 30;

    private static final Pattern SIZE = Pattern.compile("(\\d{1,18})\\s*(?:([kmgtp])i?b?|(b))?");

    private Sizes() {}

    /** Returns bytes, or null if the text is no size. A bare number counts in {@code bareUnit}. */
    public static @Nullable Long parseBytes(String text, long bareUnit) {
        Matcher size = SIZE.matcher(text.trim().toLowerCase(Locale.ROOT));
        if (!size.matches()) {
            return null;
        }
        long unit = size.group(3) != null ? 1 : bareUnit;
        if (size.group(2) != null) {
            unit = 1L << (10 * ("kmgtp".indexOf(size.group(2)) + 1));
        }
        long count = Long.parseLong(size.group(1));
        return count > Long.MAX_VALUE / unit ? null : count * unit;
    }

    /** Uses the largest unit that divides the size exactly. */
    public static String format(long bytes) {
        if (bytes % GIB == 0) {
            return bytes / GIB + "g";
        } else if (bytes % MIB == 0) {
            return bytes / MIB + "m";
        }
        return bytes % KIB == 0 ? bytes / KIB + "k" : bytes + "b";
    }
}
