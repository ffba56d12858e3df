package io.embertap.listener.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** A hash of a sequence of texts. It tells whether two things are the same, and nothing else about them. */
public final class Key {
    private static final int BYTES = 15;

    private final MessageDigest hash;
    private byte @Nullable [] whole;

    public Key() {
        try {
            hash = MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    public Key add(Object text) {
        return addBytes(text.toString().getBytes(UTF_8));
    }

    public Key addBytes(byte[] bytes) {
        hash.update(ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
        hash.update(bytes);
        return this;
    }

    public String finish() {
        return Base64.getUrlEncoder().encodeToString(Arrays.copyOf(whole(), BYTES));
    }

    /** The part that {@link #finish} leaves out, and that therefore never leaves the driver. */
    public byte[] rest() {
        return Arrays.copyOfRange(whole(), BYTES, whole().length);
    }

    public long number() {
        return ByteBuffer.wrap(whole()).getLong();
    }

    private byte[] whole() {
        whole = whole == null ? hash.digest() : whole;
        return whole;
    }
}
