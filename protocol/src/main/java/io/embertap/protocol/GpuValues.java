package io.embertap.protocol;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the values of RAPIDS' task accumulators, whose live objects print as they do in an event log. */
public final class GpuValues {
    private static final Pattern TIME = Pattern.compile("(\\d{1,9}):(\\d{2}):(\\d{2})[.,](\\d{3})");
    // The rounded size in front follows the JVM's locale, so only the exact bytes are read.
    private static final Pattern SIZE = Pattern.compile("[^(]{0,24}\\((\\d{1,18}) bytes\\)");
    private static final Pattern COUNT = Pattern.compile("\\d{1,18}");

    private GpuValues() {}

    /** Returns milliseconds, bytes or a count, or {@link TaskEnds#UNKNOWN} for any other form. */
    public static long parse(Object value) {
        if (value instanceof Long) {
            return (Long) value;
        }
        String text = value.toString();
        Matcher time = TIME.matcher(text);
        if (time.matches()) {
            long minutes = Long.parseLong(time.group(1)) * 60 + Long.parseLong(time.group(2));
            return (minutes * 60 + Long.parseLong(time.group(3))) * 1000 + Long.parseLong(time.group(4));
        }
        Matcher size = SIZE.matcher(text);
        if (size.matches()) {
            return Long.parseLong(size.group(1));
        }
        return COUNT.matcher(text).matches() ? Long.parseLong(text) : TaskEnds.UNKNOWN;
    }
}
