package io.embertap.protocol;

import org.jspecify.annotations.Nullable;

/** A structured streaming query started or restarted. */
public final class StreamStart implements Event {
    public String queryId = "";
    public @Nullable String name;
}
