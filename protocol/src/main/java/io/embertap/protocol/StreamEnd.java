package io.embertap.protocol;

import org.jspecify.annotations.Nullable;

/** A structured streaming query stopped. */
public final class StreamEnd implements Event {
    public String queryId = "";
    public boolean failed;
    public @Nullable String error;
}
