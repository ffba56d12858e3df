package io.embertap.listener.shuffle;

import static java.util.Objects.requireNonNull;

import io.embertap.protocol.Hashes;
import java.util.zip.CRC32;
import org.apache.spark.HashPartitioner;
import org.apache.spark.Partitioner;
import org.apache.spark.api.python.PythonPartitioner;
import org.jspecify.annotations.Nullable;

/**
 * Hashes an RDD's records the same way before and after a shuffle. It never runs a user's code, which could have effects,
 * and only immutable JDK values are sure to come out of a serializer as they went in.
 */
final class RecordHasher {
    /** Whether a record had a part that could not be hashed. */
    boolean sawOpaque;

    boolean sawBytes;

    /** Any other partitioner may be random or keep state, so that asking it twice would change the result. */
    static boolean canPartition(Partitioner partitioner, boolean sqlRows) {
        if (sqlRows) {
            return partitioner.getClass().getName().endsWith(".PartitionIdPassthrough");
        }
        return partitioner.getClass() == HashPartitioner.class || partitioner.getClass() == PythonPartitioner.class;
    }

    long hash(@Nullable Object key, @Nullable Object value) {
        return fold(fold(Hashes.SEED, key), value);
    }

    /** Returns the record's reduce partition, or -1 if finding it would run a user's code. */
    static int partition(@Nullable Object key, Partitioner partitioner) {
        return key == null || key instanceof String || isWhole(key) || isFloating(key)
                ? partitioner.getPartition(key)
                : -1;
    }

    private long fold(long hash, @Nullable Object part) {
        if (part instanceof String) {
            String text = (String) part;
            long folded = hash;
            for (int i = 0; i < text.length(); i++) {
                folded = (folded ^ text.charAt(i)) * 0x100000001b3L;
            }
            return Hashes.mix(folded + text.length());
        } else if (part instanceof byte[]) {
            sawBytes = true;
            CRC32 checksum = new CRC32();
            checksum.update((byte[]) part);
            return Hashes.mix(hash ^ checksum.getValue());
        } else if (isWhole(part)) {
            return Hashes.mix(hash ^ ((Number) requireNonNull(part)).longValue());
        } else if (isFloating(part)) {
            return Hashes.mix(hash ^ Double.doubleToLongBits(((Number) requireNonNull(part)).doubleValue()));
        }
        sawOpaque |= part != null;
        return Hashes.mix(hash + 1);
    }

    private static boolean isWhole(@Nullable Object part) {
        return part instanceof Long || part instanceof Integer || part instanceof Short || part instanceof Byte;
    }

    private static boolean isFloating(@Nullable Object part) {
        return part instanceof Double || part instanceof Float;
    }
}
