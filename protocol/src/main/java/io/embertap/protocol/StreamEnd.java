package io.embertap.protocol;

import org.jspecify.annotations.Nullable;

/** A structured streaming query stopped. */
public final class StreamEnd implements Event {
    @Text(Text.Kind.ID)
    public String queryId = "";

    public boolean failed;

    @Text(Text.Kind.ERROR)
    public @Nullable String error;

    /** The id of a {@code FailureCause}. */
    @Text(Text.Kind.ID)
    public @Nullable String failureCause;
}
