package io.embertap.failure;

import io.embertap.driver.app.FindingType;
import io.embertap.finding.AffectedApp;
import io.embertap.finding.Severity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run tells its cluster of itself: that it has begun, that its streams run well, or how it ended.
 *
 * @param startedAt on the broker's clock, as {@code at} is
 * @param page the finding types that it wants to be critical
 * @param streamRanMs for how long the stream that failed it had run
 */
public record RunReport(
        AffectedApp member,
        String name,
        String workload,
        @Nullable String launchId,
        Phase phase,
        long startedAt,
        long at,
        List<String> page,
        @Nullable String due,
        @Nullable Integer exitCode,
        boolean fromLog,
        @Nullable Failure failure,
        @Nullable Long streamRanMs,
        long stallAfterMs) {
    /** How far a run has come. */
    public enum Phase {
        RUNNING,
        /** Its streams have all run for a while, which is as much success as a stream has. */
        STREAMING,
        SUCCEEDED,
        FAILED,
        KILLED,
        LOST,
        /** It ended, and nothing shows how. */
        ENDED
    }

    public String workloadKey() {
        return member.workloadKey(workload);
    }

    /** A program that died before its context had no chance to name itself, and is known only by what was launched. */
    public @Nullable String programKey() {
        return launchId == null ? null : member.workloadKey("launched/" + launchId.replaceFirst("\\..*", ""));
    }

    Severity severity(FindingType type) {
        return page.contains(type.id()) && !fromLog ? Severity.CRITICAL : Severity.WARNING;
    }
}
