package io.embertap.protocol;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A task or thread that does not move. All but its place is known only with the plugin. */
public final class ThreadSample {
    @Text(Text.Kind.ID)
    public String executorId = "";

    public @Nullable Integer stageId;
    public @Nullable Long taskId;
    public @Nullable Long threadId;

    @Text(Text.Kind.PROSE)
    public @Nullable String name;

    @Text(Text.Kind.ID)
    public @Nullable String state;

    public boolean deadlocked;

    /** How much of one core it used lately, from 0 to 1. */
    public @Nullable Double cpuShare;

    /** The class and identity of the lock that it waits for, and the id of the thread that holds it. */
    @Text(Text.Kind.ID)
    public @Nullable String waitsFor;

    public @Nullable Long heldBy;

    /** Innermost frame first. */
    @Text(Text.Kind.ID)
    public List<String> stack = new ArrayList<>();
}
