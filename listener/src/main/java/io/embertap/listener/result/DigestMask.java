package io.embertap.listener.result;

import io.embertap.listener.support.Key;
import io.embertap.protocol.ResultDigest;

/**
 * Hides a result's digest from whoever reads the topic, since the hash of one value can be searched for and its
 * logarithm read off. Only the same query over the same input derives the same mask, so digests still compare.
 */
final class DigestMask {
    private final byte[] secret;

    DigestMask(Key query, Key input) {
        secret = new Key().addBytes(query.rest()).addBytes(input.rest()).rest();
    }

    /** For the hash of each row, which also picks the buckets of its floating-point values. */
    long seed() {
        return pad("seed");
    }

    ResultDigest apply(ResultDigest digest) {
        digest.exact += pad("exact");
        digest.floatBits += pad("bits");
        for (int bucket = 0; bucket < digest.floatSums.length; bucket++) {
            digest.floatSums[bucket] += pad(bucket);
        }
        return digest;
    }

    private long pad(Object place) {
        return new Key().addBytes(secret).add(place).number();
    }
}
