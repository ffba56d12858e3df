package io.embertap.finding;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One setting to change.
 *
 * @param current the value that the app set, or null if it left Spark's default
 */
public record Recommendation(
        String property, @Nullable String current, String recommended, String reason, Map<String, Object> evidence) {}
