package io.embertap.profile;

import org.jspecify.annotations.Nullable;

/** How far a job, stage, SQL execution or streaming query has come. */
public enum Status {
    RUNNING,
    SUCCEEDED,
    FAILED,
    /** It ended, and Spark did not say how. */
    ENDED;

    public static Status ofEnd(@Nullable Boolean failed) {
        if (failed == null) {
            return ENDED;
        }
        return failed ? FAILED : SUCCEEDED;
    }
}
