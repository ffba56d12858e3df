package io.embertap.protocol;

import org.jspecify.annotations.Nullable;

/** A structured streaming query started or restarted. */
public final class StreamStart implements Event {
    @Text(Text.Kind.ID)
    public String queryId = "";

    @Text(Text.Kind.NAME)
    public @Nullable String name;
}
