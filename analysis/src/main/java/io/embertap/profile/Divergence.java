package io.embertap.profile;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A result that is not the one which its query has given most often.
 *
 * @param doubts the reasons for which the difference may be no fault
 */
public record Divergence(
        String queryKey,
        String inputKey,
        Side current,
        Side reference,
        int referenceCount,
        boolean floatsOnly,
        List<Doubt> doubts,
        List<SettingChange> settings) {
    /** One of the two executions. The query is its title, if the run still had that. */
    public record Side(
            String runId,
            String appId,
            String appName,
            String cluster,
            long sqlId,
            @Nullable String query,
            long time,
            long rows) {}

    /** A setting that is unset on one side has no value there. */
    public record SettingChange(
            String property,
            @Nullable String reference,
            @Nullable String current) {}

    /** Each keeps a divergence from paging. */
    public enum Doubt {
        ROUNDING,
        USER_CODE,
        OTHER_ENGINE,
        REWRITABLE_INPUT,
        SEEN_BEFORE,
        NEVER_REPEATS
    }
}
