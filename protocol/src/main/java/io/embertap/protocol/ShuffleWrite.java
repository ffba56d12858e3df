package io.embertap.protocol;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** What one successful attempt of a map task handed to the shuffle. */
public final class ShuffleWrite implements Event, Serializable {
    private static final long serialVersionUID = 1;

    public int shuffleId;
    public int mapIndex;

    /** The attempt's task id, by which readers fetch its blocks. */
    public long mapId;

    public String executorId = "";

    /** Rows per reduce partition. */
    public long[] rows = new long[0];

    /** The wrapping sum of the rows' hashes, per reduce partition. */
    public long[] sums = new long[0];

    /** Why this write has no digest, if it has none: a {@link CheckGap}. */
    public @Nullable String unchecked;
}
