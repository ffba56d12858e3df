package io.embertap.finding;

import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** Figures as a person would say them. */
public final class Words {
    private static final List<String> SIZE_UNITS = List.of("KiB", "MiB", "GiB", "TiB", "PiB");

    private Words() {}

    public static String duration(long millis) {
        if (millis < 1000) {
            return millis + " ms";
        } else if (millis < 120_000) {
            return millis / 1000 + " s";
        }
        return millis < 7_200_000 ? millis / 60_000 + " min" : millis / 3_600_000 + " h";
    }

    public static String bytes(long bytes) {
        if (bytes < 1024) {
            return bytes + " B";
        }
        int unit = Math.min(SIZE_UNITS.size(), (63 - Long.numberOfLeadingZeros(bytes)) / 10);
        return String.format(Locale.ROOT, "%.1f %s", bytes / Math.pow(1024, unit), SIZE_UNITS.get(unit - 1));
    }

    public static String percent(long part, long whole) {
        return Math.min(100, Math.round(100.0 * part / Math.max(1, whole))) + "%";
    }

    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** One word of a command that gets pasted into a shell, and whose arguments come from an app. */
    public static String quoted(String argument) {
        return argument.matches("[\\w.=/][\\w.,=:/%@+-]*") ? argument : "'" + argument.replace("'", "'\\''") + "'";
    }

    public static List<String> constants(Collection<? extends Enum<?>> constants) {
        return constants.stream()
                .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                .toList();
    }
}
