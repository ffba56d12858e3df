package io.embertap.listener.result;

import io.embertap.protocol.ResultDigest;
import io.embertap.protocol.ResultGap;
import org.apache.spark.sql.catalyst.InternalRow;

/**
 * Digests a result's rows. A full top-K result may end in any of the rows that tie for its last places, so those count
 * by their sort keys alone.
 */
final class RowDigester {
    /** Far above rounding errors, so that rows which could change places are taken to tie. */
    private static final double NEAR = 1e-6;

    private final RowShape shape;
    private final RowHasher rows;
    private final RowHasher keys;
    private final ResultDigest settled = new ResultDigest();
    private ResultDigest tiedRows = new ResultDigest();
    private ResultDigest tiedKeys = new ResultDigest();
    private long lastKey;
    private double lastFloat;

    RowDigester(RowShape shape) {
        this.shape = shape;
        rows = new RowHasher(shape, shape.compared);
        keys = new RowHasher(shape, shape.sortColumns);
    }

    void add(InternalRow row) {
        if (shape.isTopK()) {
            addInOrder(row);
        } else {
            rows.add(row, settled);
        }
    }

    ResultDigest finish() {
        boolean cutOff = settled.rows + tiedRows.rows >= shape.limit;
        NotComparable.when(cutOff && shape.sortColumns.length == 0, ResultGap.ORDER_DEPENDENT);
        settled.add(cutOff ? tiedKeys : tiedRows);
        return settled;
    }

    private void addInOrder(InternalRow row) {
        long key = keys.read(row);
        if (key != lastKey || Math.abs(keys.lastFloat() - lastFloat) > NEAR * Math.max(1, Math.abs(lastFloat))) {
            settled.add(tiedRows);
            tiedRows = new ResultDigest();
            tiedKeys = new ResultDigest();
        }
        lastKey = key;
        lastFloat = keys.lastFloat();
        rows.add(row, tiedRows);
        keys.addTo(tiedKeys);
    }
}
