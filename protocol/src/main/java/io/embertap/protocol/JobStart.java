package io.embertap.protocol;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job was submitted. */
public final class JobStart implements Event {
    public long time;
    public int jobId;
    public List<Integer> stageIds = new ArrayList<>();
    public @Nullable Long sqlId;

    @Text(Text.Kind.DESCRIPTION)
    public @Nullable String description;
}
