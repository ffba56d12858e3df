package io.embertap.finding;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One setting to change.
 *
 * @param current the value that the app set, or null if it left Spark's default
 * @param curesFailure set if work failed for want of it
 * @param rule the rule that gave it. Settings of one rule and reason work together, and share what is at stake
 */
public record Recommendation(
        String property,
        @Nullable String current,
        String recommended,
        String reason,
        Map<String, Object> evidence,
        String rule,
        @Nullable Stake atStake,
        @Nullable Boolean curesFailure) {
    /** An estimate of what the change would have saved in this run. */
    public record Stake(long timeMs, double coreHours) {}
}
