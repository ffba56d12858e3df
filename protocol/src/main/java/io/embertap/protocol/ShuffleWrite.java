package io.embertap.protocol;

import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What one successful attempt of a map task handed to the shuffle. */
public final class ShuffleWrite implements Event, Serializable {
    private static final long serialVersionUID = 1;

    public int shuffleId;
    public int stageId;
    public int mapIndex;

    /** The attempt's task id, by which readers fetch its blocks. */
    public long mapId;

    @Text(Text.Kind.ID)
    public String executorId = "";

    /** Rows per reduce partition. */
    public long[] rows = new long[0];

    /** The wrapping sum of the rows' hashes, per reduce partition. */
    public long[] sums = new long[0];

    /** Whether {@link #rows} and {@link #sums} each hold one total over all partitions. */
    public boolean totalsOnly;

    /** With totals only, the {@link Hashes#layout} of the arrays that they replace, if those were known. */
    public @Nullable Long rowLayout;

    public @Nullable Long sumLayout;

    /** Whether records were byte arrays, such as PySpark's batches, which may be cut differently in each attempt. */
    public boolean batched;

    /** The rows inside the batches, if they could be read. These four stand to them as those above do to the records. */
    public long @Nullable [] innerRows;

    public long @Nullable [] innerSums;
    public @Nullable Long innerRowLayout;
    public @Nullable Long innerSumLayout;

    /** Whether rows were sorted and then dealt to the partitions in turn, so that one changed row shifts others. */
    public boolean dealt;

    /** Why this write has no digest, if it has none: a {@link CheckGap}. */
    @Text(Text.Kind.ID)
    public @Nullable String unchecked;

    /** Replaces the arrays with their totals, so that the size no longer grows with the partitions. */
    public void keepTotals(boolean partitionsKnown) {
        totalsOnly = true;
        rowLayout = partitionsKnown ? Hashes.layout(rows) : null;
        sumLayout = partitionsKnown ? Hashes.layout(sums) : null;
        rows = new long[] {Arrays.stream(rows).sum()};
        sums = new long[] {Arrays.stream(sums).sum()};
        if (innerRows != null && innerSums != null) {
            innerRowLayout = partitionsKnown ? Hashes.layout(innerRows) : null;
            innerSumLayout = partitionsKnown ? Hashes.layout(innerSums) : null;
            innerRows = new long[] {Arrays.stream(innerRows).sum()};
            innerSums = new long[] {Arrays.stream(innerSums).sum()};
        }
    }

    /** How many pairs of a count and a sum it holds. */
    public int cells() {
        return rows.length + (innerRows == null ? 0 : innerRows.length);
    }
}
