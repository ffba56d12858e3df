package io.embertap.driver.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.driver.text.Credentials;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** Reads a file of UTF-8 text of up to 1 MiB. Exception messages omit the path. */
public final class TextFile {
    public static final String NOT_UTF_8 = "it is not UTF-8 text. Save it as UTF-8";

    private static final int MAX_BYTES = 1 << 20;

    private TextFile() {}

    /** Without its byte-order mark. */
    public static String read(Path file) throws IOException {
        try (InputStream in = open(file)) {
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes(in))).toString();
            if (text.indexOf('\0') >= 0) {
                throw new IOException(NOT_UTF_8);
            }
            return text.replaceFirst("^\\uFEFF", "");
        } catch (CharacterCodingException e) {
            throw new IOException(NOT_UTF_8, e);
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

    public static Map<String, String> properties(Path file) throws IOException {
        return properties(read(file));
    }

    /** Values are trimmed as Spark trims them, except that a blank may be part of a secret. */
    public static Map<String, String> properties(String text) throws IOException {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(text));
        } catch (IllegalArgumentException badEscape) {
            throw new IOException(badEscape.getMessage(), badEscape);
        }
        Map<String, String> settings = new TreeMap<>();
        for (String key : properties.stringPropertyNames()) {
            String value = properties.getProperty(key);
            settings.put(key, Credentials.holdsSecret(key) ? value : value.trim());
        }
        return settings;
    }
}
