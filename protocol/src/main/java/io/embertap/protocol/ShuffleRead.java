package io.embertap.protocol;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** What one reader in a successful task got from a shuffle. Ranges exclude their end. */
public final class ShuffleRead implements Event, Serializable {
    private static final long serialVersionUID = 1;

    public int shuffleId;
    public int stageId;
    public int stageAttemptId;
    public long taskId;

    /** The reading task's own partition. */
    public int taskPartition;

    @Text(Text.Kind.ID)
    public String executorId = "";

    /** The size of the whole shuffle. */
    public int maps;

    public int partitions;

    public int startMap;
    public int endMap;
    public int startPartition;
    public int endPartition;

    /** The map ids whose blocks were fetched, as ascending pairs of a start and an end. */
    public long[] mapIdRanges = new long[0];

    /** Whether the map ids are left out, so that it can be checked only together with the other reads of its stage. */
    public boolean totalsOnly;

    public long rows;
    public long sum;

    /** Whether some values were of a type that cannot be hashed, so that only their keys and number count. */
    public boolean opaqueValues;

    /** For an unchecked read, how many it stands for, if it is not just itself. */
    public @Nullable Integer standsFor;

    /** Why this read cannot be checked, if it cannot: a {@link CheckGap}. */
    @Text(Text.Kind.ID)
    public @Nullable String unchecked;
}
