package io.embertap.driver.config;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Paths;
import java.util.Map;
import java.util.TreeMap;

/** A Kafka client's own properties file, which keeps credentials out of Spark's settings and its UI. */
public final class ClientFile {
    /** Among the {@code kafka.} settings, the one that names the file. */
    public static final String KEY = "file";

    private ClientFile() {}

    /** Returns the file's settings, overruled by the given ones. */
    public static Map<String, String> merge(Map<String, String> given) throws IOException {
        Map<String, String> settings = new TreeMap<>();
        String file = given.getOrDefault(KEY, "");
        if (!file.isEmpty()) {
            try {
                settings.putAll(TextFile.properties(Paths.get(file)));
            } catch (IOException | InvalidPathException e) {
                throw new IOException("cannot read the Kafka settings in " + file + ": " + e.getMessage());
            }
        }
        settings.putAll(given);
        settings.remove(KEY);
        return settings;
    }
}
