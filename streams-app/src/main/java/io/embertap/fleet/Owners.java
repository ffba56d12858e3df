package io.embertap.fleet;

import java.util.List;
import java.util.Map;

/** Owner labels as people type them: {@code name=value}. */
public final class Owners {
    private Owners() {}

    public static String text(Map.Entry<String, String> label) {
        return label.getKey() + "=" + label.getValue();
    }

    public static boolean hasAll(Map<String, String> labels, List<String> wanted) {
        return wanted.isEmpty()
                || labels.entrySet().stream().map(Owners::text).toList().containsAll(wanted);
    }
}
