package io.embertap.driver.config;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A time that recurs, such as {@code 06:00}, {@code Mon-Fri 06:00 Europe/Berlin}, {@code 1 08:00} or {@code *:15}. */
public final class Deadline {
    public static final ValueType<Deadline> TYPE = new ValueType<>(
            "a time such as 06:00 or *:15, with days before it and a zone after it if need be, as in Mon-Fri 06:00 Europe/Berlin",
            Deadline::parse);

    private static final Pattern FORM = Pattern.compile(
            "(?:([A-Za-z\\d][A-Za-z\\d, -]{0,80}?)\\s+)?(\\*|[01]?\\d|2[0-3]):([0-5]\\d)(?:\\s+(\\S{1,60}))?");
    private static final List<String> WEEKDAYS = Arrays.asList("mon", "tue", "wed", "thu", "fri", "sat", "sun");

    private final String text;
    private final Predicate<LocalDate> days;
    private final int firstHour;
    private final int lastHour;
    private final int minute;
    private final ZoneId zone;

    private Deadline(Matcher form, Predicate<LocalDate> days) {
        this.days = days;
        text = form.group();
        boolean hourly = form.group(2).equals("*");
        firstHour = hourly ? 0 : Integer.parseInt(form.group(2));
        lastHour = hourly ? 23 : firstHour;
        minute = Integer.parseInt(form.group(3));
        zone = ZoneId.of(form.group(4) == null ? "UTC" : form.group(4));
    }

    /** The first one after a moment. Both are in epoch milliseconds. */
    public long after(long time) {
        for (LocalDate day = Instant.ofEpochMilli(time).atZone(zone).toLocalDate(); ; day = day.plusDays(1)) {
            for (int hour = firstHour; days.test(day) && hour <= lastHour; hour++) {
                long due = day.atTime(hour, minute).atZone(zone).toInstant().toEpochMilli();
                if (due > time) {
                    return due;
                }
            }
        }
    }

    @Override
    public String toString() {
        return text;
    }

    private static @Nullable Deadline parse(String text) {
        Matcher form = FORM.matcher(text);
        if (!form.matches()) {
            return null;
        }
        Predicate<LocalDate> days = form.group(1) == null ? day -> true : days(form.group(1));
        try {
            return days == null ? null : new Deadline(form, days);
        } catch (DateTimeException unknownZone) {
            return null;
        }
    }

    private static @Nullable Predicate<LocalDate> days(String list) {
        Predicate<LocalDate> any = day -> false;
        for (String part : list.toLowerCase(Locale.ROOT).split(" *, *", -1)) {
            String[] ends = part.split(" *- *", 2);
            int first = WEEKDAYS.indexOf(ends[0]);
            int last = WEEKDAYS.indexOf(ends[ends.length - 1]);
            if (first >= 0 && last >= 0) {
                any = any.or(day ->
                        Math.floorMod(day.getDayOfWeek().getValue() - 1 - first, 7) <= Math.floorMod(last - first, 7));
            } else if (part.matches("[1-9]|[12]\\d|3[01]")) {
                any = any.or(day -> day.getDayOfMonth() == Math.min(day.lengthOfMonth(), Integer.parseInt(part)));
            } else {
                return null;
            }
        }
        return any;
    }
}
