package io.embertap.cli.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Reads a properties file, however an editor saved it. */
final class SettingsFile {
    private static final int MAX_BYTES = 1 << 20;

    private SettingsFile() {}

    static Map<String, String> read(Path file) {
        Properties properties = new Properties();
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new SettingException(file + " is larger than 1 MiB, so it is no settings file");
            }
            properties.load(new StringReader(tidy(decode(bytes))));
        } catch (NoSuchFileException e) {
            throw new SettingException("the settings file " + file + " does not exist");
        } catch (IOException | IllegalArgumentException e) {
            String cause = e instanceof AccessDeniedException ? "permission denied" : e.getMessage();
            throw new SettingException("cannot read the settings file " + file + ": " + cause);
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

    /** Removes what an editor or a web page adds unseen. Blanks after a backslash would cut a long value in two. */
    private static String tidy(String text) {
        return text.replaceAll("[\\uFEFF\\u200B\\x1A]", "")
                .replace('\u00A0', ' ')
                .lines()
                .map(String::stripTrailing)
                .collect(Collectors.joining("\n"));
    }
}
