package io.embertap.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.protocol.text.Credentials;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** Reads a small file of text, however an editor saved it. The message of what it throws is fit to follow its name. */
public final class TypedFile {
    private static final int MAX_BYTES = 1 << 20;

    private TypedFile() {}

    public static String read(Path file) throws IOException {
        try (InputStream in = open(file)) {
            return text(bytes(in));
        }
    }

    public static InputStream open(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IOException("it is a directory");
        }
        try {
            return Files.newInputStream(file);
        } catch (NoSuchFileException e) {
            throw new IOException("it does not exist", e);
        } catch (AccessDeniedException e) {
            throw new IOException("permission denied", e);
        }
    }

    public static byte[] bytes(InputStream in) throws IOException {
        byte[] bytes = head(in, MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES) {
            throw new IOException("it is larger than 1 MiB");
        }
        return bytes;
    }

    public static byte[] head(InputStream in, int limit) throws IOException {
        byte[] bytes = new byte[limit];
        int length = 0;
        for (int read = 0; read >= 0 && length < limit; length += Math.max(0, read)) {
            read = in.read(bytes, length, limit - length);
        }
        return Arrays.copyOf(bytes, length);
    }

    /** Removes what an editor or a web page adds unseen. Blanks after a backslash would cut a long value in two. */
    public static String text(byte[] bytes) {
        return decode(bytes)
                .replaceAll("[\\uFEFF\\u200B\\x1A]", "")
                .replace('\u00A0', ' ')
                .replaceAll("\\r\\n?", "\n")
                .replaceAll("(?<![\\h\\f])[\\h\\f]++(?=\\n|\\z)", "");
    }

    /** Any character may be part of a secret, so those are not tidied. */
    public static Map<String, String> properties(Path file) throws IOException {
        try (InputStream in = open(file)) {
            byte[] bytes = bytes(in);
            Map<String, String> settings = properties(text(bytes));
            Map<String, String> asWritten = properties(decode(bytes).replaceFirst("^\\uFEFF", ""));
            settings.replaceAll(
                    (key, tidied) -> Credentials.holdsSecret(key) ? asWritten.getOrDefault(key, tidied) : tidied);
            return settings;
        }
    }

    public static Map<String, String> properties(String text) throws IOException {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(text));
        } catch (IllegalArgumentException badEscape) {
            throw new IOException(badEscape.getMessage(), badEscape);
        }
        Map<String, String> settings = new TreeMap<>();
        properties.stringPropertyNames().forEach(key -> settings.put(key, properties.getProperty(key)));
        return settings;
    }

    private static String decode(byte[] bytes) {
        if (bytes.length >= 2 && (bytes[0] == (byte) 0xFE || bytes[0] == 0)) {
            return new String(bytes, StandardCharsets.UTF_16BE);
        } else if (bytes.length >= 2 && (bytes[0] == (byte) 0xFF || bytes[1] == 0)) {
            return new String(bytes, StandardCharsets.UTF_16LE);
        }
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException notUtf8) {
            return new String(bytes, Charset.forName("windows-1252"));
        }
    }
}
