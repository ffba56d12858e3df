package io.embertap.protocol.text;

import io.embertap.protocol.app.SparkSettings;
import java.util.Arrays;

/** How much free text is sent. */
public enum TextMode {
    /** Credentials are removed, and so is whatever looks like data rather than prose. */
    MASKED,
    /** Credentials are removed. */
    PLAIN,
    /** No error text, descriptions or call sites at all. */
    NONE;

    /** Whoever sets this wants less sent, so a typing error must not send more. */
    public static TextMode of(SparkSettings settings) {
        String value = settings.textOr("spark.embertap.text", "masked");
        return Arrays.stream(values())
                .filter(mode -> mode.name().equalsIgnoreCase(value))
                .findFirst()
                .orElse(NONE);
    }
}
