package io.embertap.driver.config;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads durations as people write them in settings: {@code 90s}, {@code 2m}, {@code 1.5 hours}, {@code 1h30m}. */
public final class Durations {
    /** Not a whole number, so that a division by it keeps the fraction. */
    public static final double HOUR_MS = 3_600_000;

    private static final Pattern PART = Pattern.compile("\\s*(\\d{1,9}(?:\\.\\d{1,9})?)\\s*([a-z]+)\\s*");
    private static final int MAX_LENGTH = 40;

    private Durations() {}

    /** Returns milliseconds, or null if the text is no duration. A bare number is refused, as its unit is a guess. */
    public static @Nullable Long parseMillis(String text) {
        if (text.isEmpty() || text.length() > MAX_LENGTH) {
            return null;
        }
        Matcher part = PART.matcher(text.toLowerCase(Locale.ROOT));
        double millis = 0;
        while (part.regionStart() < part.regionEnd()) {
            if (!part.lookingAt() || unitMillis(part.group(2)) == 0) {
                return null;
            }
            millis += Double.parseDouble(part.group(1)) * unitMillis(part.group(2));
            part.region(part.end(), part.regionEnd());
        }
        return Math.round(millis);
    }

    private static long unitMillis(String unit) {
        if (unit.matches("ms|millis|milliseconds?")) {
            return 1;
        } else if (unit.matches("s|secs?|seconds?")) {
            return 1000;
        } else if (unit.matches("m|mins?|minutes?")) {
            return 60_000;
        } else if (unit.matches("h|hrs?|hours?")) {
            return 3_600_000;
        }
        return unit.matches("d|days?") ? 86_400_000 : 0;
    }
}
