package io.embertap.driver.text;

import io.embertap.driver.config.ListenerKeys;
import io.embertap.driver.config.SparkSettings;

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
        return of(settings, settings.get(ListenerKeys.TEXT));
    }

    public static TextMode of(SparkSettings settings, TextMode unset) {
        return settings.text(ListenerKeys.TEXT.key) == null
                ? unset
                : settings.find(ListenerKeys.TEXT).orElse(NONE);
    }
}
