package io.embertap.driver.config;

import io.embertap.protocol.Strings;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds what a mistyped name was meant to be. */
public final class Spelling {
    private static final int MAX_TYPO_DISTANCE = 3;
    private static final int MAX_COMPARED = 100;

    private Spelling() {}

    public static String nearest(String name, Collection<String> candidates) {
        return Collections.min(
                candidates,
                Comparator.comparingInt((String candidate) -> distance(name, candidate))
                        .thenComparing(Comparator.naturalOrder()));
    }

    /** Whether the two differ, but only by letter case or a few letters. */
    public static boolean isTypoOf(String name, String right) {
        return !name.equals(right) && distance(name, right) <= MAX_TYPO_DISTANCE;
    }

    private static int distance(String left, String right) {
        return LevenshteinDistance.getDefaultInstance()
                .apply(Strings.clip(left, MAX_COMPARED).toLowerCase(Locale.ROOT), right.toLowerCase(Locale.ROOT));
    }
}
