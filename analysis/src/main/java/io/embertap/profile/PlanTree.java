package io.embertap.profile;

import static java.util.Objects.requireNonNullElse;

import io.embertap.protocol.SqlCosts;
import java.util.List;
import java.util.regex.Pattern;

/** The shape of a final plan, whose operators are listed with parents before their children. */
public final class PlanTree {
    private static final Pattern PASSES_ROWS_ON = Pattern.compile(
            "(?:Gpu|Photon|Comet)?(?:Project|ColumnarToRow|NativeColumnarToRow|RowToColumnar|AQEShuffleRead|CustomShuffleReader|CoalesceBatches"
                    + "|ShuffleCoalesce|WriteFiles)");

    public final List<SqlCosts.Node> nodes;
    private final int[] parents;
    private final long[] rowsIn;

    public PlanTree(List<SqlCosts.Node> nodes) {
        this.nodes = nodes;
        parents = parents(nodes.stream().mapToInt(node -> node.depth).toArray());
        rowsIn = new long[nodes.size()];
        for (int index = nodes.size() - 1; index > 0; index--) {
            // A subquery gives its parent a value, and no rows.
            rowsIn[parents[index]] += nodes.get(index).name.contains("Subquery") ? 0 : rowsOut(index);
        }
    }

    /** The first is the root, whose parent is -1, whatever the depths say. */
    public static int[] parents(int[] depths) {
        int[] parents = new int[depths.length];
        for (int index = 0; index < depths.length; index++) {
            int parent = index - 1;
            while (parent > 0 && depths[parent] >= depths[index]) {
                parent = parents[parent];
            }
            parents[index] = parent;
        }
        return parents;
    }

    /** Whether operators of this name only hand on their rows, in another form. */
    public static boolean passesRowsOn(String name) {
        return PASSES_ROWS_ON.matcher(name).matches();
    }

    public int parent(int index) {
        return parents[index];
    }

    public long rowsIn(int index) {
        return rowsIn[index];
    }

    /** An operator that counts no rows is taken to give what it gets. */
    public long rowsOut(int index) {
        return requireNonNullElse(nodes.get(index).rows, rowsIn[index]);
    }

    /** An operator and all that feeds it. */
    public List<SqlCosts.Node> below(int top) {
        int end = top + 1;
        while (end < nodes.size() && parents[end] >= top) {
            end++;
        }
        return nodes.subList(top, end);
    }
}
