package io.embertap.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Values as a page shows them. */
public final class PageFormat {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private PageFormat() {}

    public static String time(long millis) {
        return TIME.format(Instant.ofEpochMilli(millis));
    }

    /** Finer than {@link Words#duration}, since a page puts durations side by side. */
    public static String duration(long millis) {
        long seconds = Math.max(0, millis) / 1000;
        if (seconds < 10) {
            return seconds == 0 ? Math.max(0, millis) + " ms" : decimal(millis / 1e3) + " s";
        } else if (seconds < 3600) {
            return seconds < 60 ? seconds + " s" : two(seconds / 60, "min", seconds < 600 ? seconds % 60 : 0, "s");
        }
        return seconds < 172_800
                ? two(seconds / 3600, "h", seconds / 60 % 60, "min")
                : two(seconds / 86_400, "d", seconds / 3600 % 24, "h");
    }

    public static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    public static String decimal(double value) {
        return String.format(Locale.ROOT, "%.1f", value).replaceFirst("\\.0$", "");
    }

    public static String coreTime(long millis) {
        return millis < 60_000
                ? decimal(millis / 1e3) + " s"
                : millis < 3_600_000 ? decimal(millis / 6e4) + " min" : decimal(millis / 3.6e6) + " h";
    }

    /** Turns {@code job_stalled} or {@code pendingTasks} into words. */
    public static String title(String name) {
        String words =
                name.replaceAll("(?<=[a-z])(?=[A-Z])", " ").replace('_', ' ').toLowerCase(Locale.ROOT);
        for (String initials : List.of("gpu", "cpu", "sql")) {
            words = words.replaceAll("\\b" + initials + "(?=s?\\b)", initials.toUpperCase(Locale.ROOT));
        }
        return sentence(words);
    }

    public static String sentence(String text) {
        return text.isEmpty() ? "" : text.substring(0, 1).toUpperCase(Locale.ROOT) + text.substring(1);
    }

    public static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /** A place in a drawing, as a share of its width or height. */
    public static String share(double share) {
        return String.format(Locale.ROOT, "%.2f%%", 100 * Math.max(0, Math.min(1, share)));
    }

    static String inUrl(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    private static String two(long large, String largeUnit, long small, String smallUnit) {
        return large + " " + largeUnit + (small == 0 ? "" : " " + small + " " + smallUnit);
    }

    /** Three figures at most, for where there is little room. */
    public static String brief(long count) {
        List<String> units = List.of("", " k", " M", " bn", " tn");
        int unit = count < 10_000 ? 0 : Math.min(units.size() - 1, (int) Math.log10((double) count) / 3);
        return unit == 0 ? count(count) : decimal(count / Math.pow(1000, unit)) + units.get(unit);
    }

    /** For hours and prices, which run from hundredths to millions. */
    public static String amount(double value) {
        return value == 0
                ? "0"
                : value < 0.005 ? "< 0.01" : String.format(Locale.ROOT, value < 100 ? "%,.2f" : "%,.0f", value);
    }

    static <T> String orDash(@Nullable T value, Function<T, String> format) {
        return value == null ? "–" : format.apply(value);
    }
}
