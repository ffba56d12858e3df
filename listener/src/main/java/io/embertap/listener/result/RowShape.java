package io.embertap.listener.result;

import io.embertap.protocol.ResultGap;
import java.io.Serializable;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.StructType;

/** What a digester needs to know of a result. */
final class RowShape implements Serializable {
    private static final long serialVersionUID = 1;

    final ValueType[] columns;

    /** The columns that are digested. */
    final int[] compared;

    /** By column, whether its floating-point values must repeat to the bit. */
    final boolean[] exact;

    final long seed;

    /** For a top-K result, its K and the columns by which rows tie. */
    final long limit;

    final int[] sortColumns;

    RowShape(StructType schema, boolean[] exact, long seed, long limit, int[] sortColumns) {
        this(schema, IntStream.range(0, exact.length).toArray(), exact, seed, limit, sortColumns);
    }

    RowShape(StructType schema, int[] compared, boolean[] exact, long seed, long limit, int[] sortColumns) {
        NotComparable.when(exact.length != schema.size(), ResultGap.UNSUPPORTED);
        this.compared = compared;
        this.exact = exact;
        this.seed = seed;
        columns = ValueType.of(schema).parts;
        this.limit = limit;
        this.sortColumns = sortColumns;
    }

    boolean isTopK() {
        return limit != Long.MAX_VALUE;
    }
}
