package io.embertap.listener.result;

import java.io.Serializable;
import org.apache.spark.sql.types.StructType;

/** What a digester needs to know of a result. */
final class RowShape implements Serializable {
    private static final long serialVersionUID = 1;

    final ValueType[] columns;

    /** For a top-K result, its K and the columns by which rows tie. */
    final long limit;

    final int[] sortColumns;

    RowShape(StructType schema, long limit, int[] sortColumns) {
        columns = ValueType.of(schema).parts;
        this.limit = limit;
        this.sortColumns = sortColumns;
    }

    boolean isTopK() {
        return limit != Long.MAX_VALUE;
    }
}
