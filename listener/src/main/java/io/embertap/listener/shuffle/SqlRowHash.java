package io.embertap.listener.shuffle;

import io.embertap.listener.support.WordHash;
import io.embertap.protocol.Hashes;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** Hashes a SQL row by its bytes, which a shuffle carries as they are. Its key is its partition, and is not carried. */
final class SqlRowHash {
    private SqlRowHash() {}

    static long of(UnsafeRow row) {
        Object base = row.getBaseObject();
        // The JIT fences each read of memory whose type it does not know, and most rows lie in an array.
        return Hashes.mix(
                base instanceof byte[]
                        ? WordHash.of((byte[]) base, row.getBaseOffset(), row.getSizeInBytes())
                        : WordHash.of(base, row.getBaseOffset(), row.getSizeInBytes()));
    }
}
