package io.embertap.listener.result;

import io.embertap.listener.support.WordHash;
import io.embertap.protocol.Hashes;
import io.embertap.protocol.ResultDigest;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** Hashes a row by its values, so that it does not matter which engine laid it out, or how. */
final class RowHasher {
    private static final long NULL = 0x6e756c6cL;
    private static final long FINITE = 0x66696e69L;

    /** How Spark's own rows hold a value. */
    private enum Layout {
        LONG,
        INT,
        BYTES,
        OTHER
    }

    private final ValueType[] columns;
    private final boolean[] exact;
    private final long seed;

    // The chosen columns by layout, in the order in which they are hashed.
    private final int[] longs;
    private final int[] ints;
    private final int[] byteStrings;
    private final int[] others;

    // The latest row's finite floating-point values, and a hash of where each stood.
    private double[] floats = new double[8];
    private long[] places = new long[8];
    private int floatCount;
    private long rowHash;
    private long floatBits;
    private boolean inExactColumn;

    RowHasher(RowShape shape, int[] chosen) {
        columns = shape.columns;
        exact = shape.exact.clone();
        seed = shape.seed;
        longs = laidOutAs(Layout.LONG, chosen);
        ints = laidOutAs(Layout.INT, chosen);
        byteStrings = laidOutAs(Layout.BYTES, chosen);
        others = laidOutAs(Layout.OTHER, chosen);
    }

    /** Returns the hash of the chosen columns, less their finite floating-point values. */
    long read(InternalRow row) {
        floatCount = 0;
        floatBits = 0;
        long hash = row instanceof UnsafeRow && columns.length > 0
                ? foldInPlace((UnsafeRow) row)
                : foldColumns(foldColumns(foldColumns(seed, row, longs), row, ints), row, byteStrings);
        rowHash = Hashes.mix(foldColumns(hash, row, others));
        return rowHash;
    }

    /** The latest row's last finite floating-point value, or 0. */
    double lastFloat() {
        return floatCount == 0 ? 0 : floats[floatCount - 1];
    }

    /** Reads a row and adds it. Many rows have no floating-point value to keep, and take the short way. */
    void add(InternalRow row, ResultDigest digest) {
        if (others.length == 0 && columns.length > 0 && row instanceof UnsafeRow) {
            digest.rows++;
            digest.exact += Hashes.mix(foldInPlace((UnsafeRow) row));
        } else {
            read(row);
            addTo(digest);
        }
    }

    /** Adds the latest row. */
    void addTo(ResultDigest digest) {
        digest.rows++;
        digest.exact += rowHash;
        digest.floatBits += floatBits == 0 ? 0 : Hashes.mix(rowHash + floatBits);
        for (int i = 0; i < floatCount; i++) {
            digest.addFloat(Hashes.mix(step(rowHash, places[i])), floats[i]);
        }
    }

    /** The same as {@link #fold} over the columns of the first three layouts, but straight from the row's words. */
    private long foldInPlace(UnsafeRow row) {
        Object base = row.getBaseObject();
        long start = row.getBaseOffset();
        long words = start + UnsafeRow.calculateBitSetWidthInBytes(row.numFields());
        boolean mayHaveNulls = row.numFields() > Long.SIZE || Platform.getLong(base, start) != 0;
        long hash = seed;
        for (int column : longs) {
            hash = mayHaveNulls && row.isNullAt(column)
                    ? absent(hash)
                    : step(hash, Platform.getLong(base, words + 8L * column));
        }
        for (int column : ints) {
            hash = mayHaveNulls && row.isNullAt(column)
                    ? absent(hash)
                    : step(hash, Platform.getInt(base, words + 8L * column));
        }
        for (int column : byteStrings) {
            long offsetAndSize = Platform.getLong(base, words + 8L * column);
            hash = mayHaveNulls && row.isNullAt(column)
                    ? absent(hash)
                    : step(hash, WordHash.of(base, start + (offsetAndSize >> 32), (int) offsetAndSize));
        }
        return hash;
    }

    private long foldColumns(long hash, InternalRow row, int[] chosen) {
        long folded = hash;
        for (int column : chosen) {
            inExactColumn = exact[column];
            folded = fold(folded, row, column, columns[column]);
        }
        return folded;
    }

    private static Layout layoutOf(ValueType type) {
        switch (type.kind) {
            case LONG:
            case SMALL_DECIMAL:
                return Layout.LONG;
            case INT:
                return Layout.INT;
            case STRING:
            case BINARY:
                return Layout.BYTES;
            default:
                return Layout.OTHER;
        }
    }

    private int[] laidOutAs(Layout layout, int[] chosen) {
        return Arrays.stream(chosen)
                .filter(column -> layoutOf(columns[column]) == layout)
                .toArray();
    }

    private long fold(long hash, SpecializedGetters values, int at, ValueType type) {
        if (values.isNullAt(at)) {
            return absent(hash);
        }
        switch (type.kind) {
            case BOOLEAN:
                return step(hash, values.getBoolean(at) ? 1 : 0);
            case BYTE:
                return step(hash, values.getByte(at));
            case SHORT:
                return step(hash, values.getShort(at));
            case INT:
                return step(hash, values.getInt(at));
            case LONG:
                return step(hash, values.getLong(at));
            case FLOAT:
                return floating(hash, values.getFloat(at));
            case DOUBLE:
                return floating(hash, values.getDouble(at));
            case STRING:
                return text(hash, values.getUTF8String(at));
            case BINARY:
                return bytes(hash, values.getBinary(at));
            case SMALL_DECIMAL:
                return step(
                        hash, values.getDecimal(at, type.precision, type.scale).toUnscaledLong());
            case DECIMAL:
                Decimal decimal = values.getDecimal(at, type.precision, type.scale);
                return bytes(hash, decimal.toJavaBigDecimal().unscaledValue().toByteArray());
            default:
                return nested(hash, values, at, type);
        }
    }

    private long nested(long hash, SpecializedGetters values, int at, ValueType type) {
        long folded = hash;
        if (type.kind == ValueType.Kind.STRUCT) {
            InternalRow struct = values.getStruct(at, type.parts.length);
            for (int field = 0; field < type.parts.length; field++) {
                folded = fold(folded, struct, field, type.parts[field]);
            }
            return step(folded, type.parts.length);
        } else if (type.kind == ValueType.Kind.ARRAY) {
            ArrayData array = values.getArray(at);
            for (int element = 0; element < array.numElements(); element++) {
                folded = fold(folded, array, element, type.parts[0]);
            }
            return step(folded, array.numElements());
        }
        // A map's entries have no order.
        MapData map = values.getMap(at);
        long entries = 0;
        for (int entry = 0; entry < map.numElements(); entry++) {
            long key = fold(hash, map.keyArray(), entry, type.parts[0]);
            entries += Hashes.mix(fold(key, map.valueArray(), entry, type.parts[1]));
        }
        return step(hash, entries);
    }

    private long floating(long hash, double value) {
        if (!Double.isFinite(value)) {
            // This gives every NaN the same bits.
            return step(hash, Double.doubleToLongBits(value));
        }
        if (floatCount == floats.length) {
            floats = Arrays.copyOf(floats, 2 * floatCount);
            places = Arrays.copyOf(places, 2 * floatCount);
        }
        if (inExactColumn) {
            // Adding zero gives both zeros the same bits.
            floatBits += Hashes.mix(step(hash, Double.doubleToLongBits(value + 0.0)));
        }
        floats[floatCount] = value;
        places[floatCount++] = hash;
        return step(hash, FINITE);
    }

    private static long absent(long hash) {
        return Hashes.mix(hash + NULL);
    }

    private static long text(long hash, UTF8String text) {
        return step(hash, WordHash.of(text.getBaseObject(), text.getBaseOffset(), text.numBytes()));
    }

    private static long bytes(long hash, byte[] bytes) {
        return step(hash, WordHash.of(bytes, Platform.BYTE_ARRAY_OFFSET, bytes.length));
    }

    /** One round of XXH64. It keeps values apart, but its outcome must be mixed before it is summed. */
    private static long step(long hash, long value) {
        return Long.rotateLeft(hash + value * 0xc2b2ae3d27d4eb4fL, 31) * 0x9e3779b185ebca87L;
    }
}
