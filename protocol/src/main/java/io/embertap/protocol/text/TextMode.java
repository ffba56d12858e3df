package io.embertap.protocol.text;

import io.embertap.protocol.app.SparkSettings;
import java.util.Arrays;

/** How much free text is sent. */
public enum TextMode {
    /** Names and the structure of errors, but no prose, literals or partition values. */
    MASKED,
    /** All of it, less credentials. */
    PLAIN,
    /** No errors, descriptions, call sites or paths at all. */
    NONE;

    /** Whoever sets this wants less sent, so a typing error must not send more. */
    public static TextMode of(SparkSettings settings) {
        return of(settings, MASKED);
    }

    public static TextMode of(SparkSettings settings, TextMode unset) {
        String value = settings.textOr("spark.embertap.text", unset.name());
        return Arrays.stream(values())
                .filter(mode -> mode.name().equalsIgnoreCase(value))
                .findFirst()
                .orElse(NONE);
    }
}
