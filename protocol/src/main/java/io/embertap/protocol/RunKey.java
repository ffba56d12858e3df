package io.embertap.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What makes a run unique. App ids alone collide across clusters and attempts. */
public final class RunKey {
    private static final int READABLE_LENGTH = 64;
    private static final int HASH_BYTES = 6;
    private static final Pattern UNSAFE = Pattern.compile("[^A-Za-z0-9_-]");

    public String cluster = "";
    public String appId = "";
    public @Nullable String attempt;
    public long startTime;

    public static RunKey of(String cluster, String appId, @Nullable String attempt, long startTime) {
        RunKey key = new RunKey();
        key.cluster = cluster;
        key.appId = appId;
        key.attempt = attempt;
        key.startTime = startTime;
        return key;
    }

    /** A URL-safe id: the app id for people to recognise, then a hash of all four parts. */
    public String runId() {
        String readable = UNSAFE.matcher(appId).replaceAll("-");
        StringBuilder id = new StringBuilder(readable.substring(0, Math.min(readable.length(), READABLE_LENGTH)));
        id.append('-');
        byte[] hash = sha256(cluster + '\0' + appId + '\0' + (attempt == null ? "" : attempt) + '\0' + startTime);
        for (int i = 0; i < HASH_BYTES; i++) {
            id.append(Character.forDigit((hash[i] >> 4) & 0xf, 16)).append(Character.forDigit(hash[i] & 0xf, 16));
        }
        return id.toString();
    }

    private static byte[] sha256(String text) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM has SHA-256", e);
        }
    }
}
