package io.embertap.listener.result;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;

/** A hash of a sequence of texts. It tells whether two things are the same, and nothing else about them. */
final class Key {
    private static final int BYTES = 15;

    private final MessageDigest hash;

    Key() {
        try {
            hash = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    Key add(Object text) {
        return addBytes(text.toString().getBytes(UTF_8));
    }

    Key addBytes(byte[] bytes) {
        hash.update(ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
        hash.update(bytes);
        return this;
    }

    String finish() {
        return Base64.getUrlEncoder().encodeToString(Arrays.copyOf(hash.digest(), BYTES));
    }
}
