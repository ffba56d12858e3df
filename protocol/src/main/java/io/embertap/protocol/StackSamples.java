package io.embertap.protocol;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sampled stacks, folded into a tree. The three arrays have one element for each node, parents first. */
public final class StackSamples implements Event {
    /** Absent for the driver's own threads. */
    public @Nullable Integer stageId;

    @Text(Text.Kind.ID)
    public List<String> frames = new ArrayList<>();

    /** 0 for an outermost frame. */
    public int[] depths = {};

    /** Indexes into {@link #frames}. */
    public int[] names = {};

    /** How many stacks ended at the node. */
    public long[] samples = {};
}
