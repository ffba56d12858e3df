package io.embertap.listener.shuffle;

import io.embertap.listener.support.WordHash;
import io.embertap.protocol.Hashes;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** Hashes a SQL row by its bytes, which a shuffle carries as they are. Its key is its partition, and is not carried. */
final class SqlRowHash {
    private SqlRowHash() {}

    static long of(UnsafeRow row) {
        return Hashes.mix(WordHash.of(row.getBaseObject(), row.getBaseOffset(), row.getSizeInBytes()));
    }
}
