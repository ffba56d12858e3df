package io.embertap.protocol;

import org.jspecify.annotations.Nullable;

/** How a task ended. */
public enum TaskOutcome {
    SUCCEEDED(0),
    FAILED(1),
    KILLED(2),
    /** It had succeeded, but its output was lost with its executor. A failure that adds no metrics. */
    RESUBMITTED(3);

    private static final TaskOutcome[] ALL = values();

    public final int code;

    TaskOutcome(int code) {
        this.code = code;
    }

    /** Returns null for a code that a newer producer sent. */
    public static @Nullable TaskOutcome ofCode(long code) {
        for (TaskOutcome outcome : ALL) {
            if (outcome.code == code) {
                return outcome;
            }
        }
        return null;
    }
}
