package io.embertap.protocol;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A job succeeded, failed or was cancelled. */
public final class JobEnd implements Event {
    private static final Pattern INDETERMINATE =
            Pattern.compile("(?i)stage with indeterminate output|cannot roll ?back the");

    public long time;
    public int jobId;
    public boolean failed;

    @Text(Text.Kind.ERROR)
    public @Nullable String error;

    /** A {@link MemoryFault} in lower case, or {@code none}. */
    @Text(Text.Kind.ID)
    public @Nullable String memoryFault;

    /** The id of a {@code FailureCause}. */
    @Text(Text.Kind.ID)
    public @Nullable String failureCause;

    /** Whether Spark gave it up rather than mix the output of map tasks that differ when run again. */
    public @Nullable Boolean indeterminate;

    /** Reads Spark's own message, which later scrubbing may remove. */
    public void fail(@Nullable String message) {
        failed = true;
        error = message;
        if (message != null && INDETERMINATE.matcher(message).find()) {
            indeterminate = true;
        }
    }
}
