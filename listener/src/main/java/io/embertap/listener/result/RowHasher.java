package io.embertap.listener.result;

import io.embertap.protocol.Hashes;
import io.embertap.protocol.ResultDigest;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/** Hashes a row by its values, so that it does not matter which engine laid it out, or how. */
final class RowHasher {
    private static final long NULL = 0x6e756c6cL;
    private static final long FINITE = 0x66696e69L;

    private final ValueType[] columns;
    private final boolean[] exact;
    private final long seed;
    private final int[] chosen;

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
        this.chosen = chosen;
    }

    /** Returns the hash of the chosen columns, less their finite floating-point values. */
    long read(InternalRow row) {
        floatCount = 0;
        floatBits = 0;
        long hash = seed;
        if (row instanceof UnsafeRow) {
            for (int column : chosen) {
                inExactColumn = exact[column];
                hash = foldInPlace(hash, (UnsafeRow) row, column, columns[column]);
            }
        } else {
            for (int column : chosen) {
                inExactColumn = exact[column];
                hash = fold(hash, row, column, columns[column]);
            }
        }
        rowHash = Hashes.mix(hash);
        return rowHash;
    }

    /** The latest row's last finite floating-point value, or 0. */
    double lastFloat() {
        return floatCount == 0 ? 0 : floats[floatCount - 1];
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

    /** The same as {@link #fold}, but the commonest values of Spark's own rows make no object and no virtual call. */
    private long foldInPlace(long hash, UnsafeRow row, int at, ValueType type) {
        if (!row.isNullAt(at)) {
            if (type.kind == ValueType.Kind.LONG || type.kind == ValueType.Kind.SMALL_DECIMAL) {
                return step(hash, row.getLong(at));
            } else if (type.kind == ValueType.Kind.INT) {
                return step(hash, row.getInt(at));
            } else if (type.kind == ValueType.Kind.STRING) {
                return text(hash, row.getUTF8String(at));
            }
        }
        return fold(hash, row, at, type);
    }

    private long fold(long hash, SpecializedGetters values, int at, ValueType type) {
        if (values.isNullAt(at)) {
            return Hashes.mix(hash + NULL);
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

    private static long text(long hash, UTF8String text) {
        return step(hash, XXH64.hashUTF8String(text, Hashes.SEED));
    }

    private static long bytes(long hash, byte[] bytes) {
        return step(hash, XXH64.hashUnsafeBytes(bytes, Platform.BYTE_ARRAY_OFFSET, bytes.length, Hashes.SEED));
    }

    /** One round of XXH64. It keeps values apart, but its outcome must be mixed before it is summed. */
    private static long step(long hash, long value) {
        return Long.rotateLeft(hash + value * 0xc2b2ae3d27d4eb4fL, 31) * 0x9e3779b185ebca87L;
    }
}
