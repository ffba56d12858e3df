package io.embertap.driver.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.embertap.driver.config.Part;
import io.embertap.driver.config.TextFile;
import java.io.BufferedInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A Spark's settings, from its {@code spark-defaults.conf} or from the event log of an app. */
public final class SparkSetup {
    private static final int SNIFFED_BYTES = 512;

    /** Executors may be added before Spark logs its settings. */
    private static final int MAX_EVENTS_BEFORE_SETTINGS = 50_000;

    private static final Pattern CORE_JAR = Pattern.compile("spark-core_2\\.\\d+-(\\d[\\w.-]*)\\.jar");

    private static final Pattern INVISIBLE = Pattern.compile("[\\uFEFF\\u200B\\u00A0\\x1A]");

    public final Map<String, String> settings = new TreeMap<>();

    /** The driver's class path as logged, or else the jars of the Spark on this machine. */
    final List<String> classPath = new ArrayList<>();

    /** What the log shows to have gone to executors. Spark may hide the setting that names these, but never them. */
    final List<String> shipped = new ArrayList<>();

    /** Where Spark would read the file otherwise than it looks. */
    final List<String> oddities = new ArrayList<>();

    boolean fromLog;

    @Nullable
    String sparkVersion;

    /** Exception messages omit the path. */
    public static SparkSetup read(InputStream file) throws IOException {
        InputStream in = new BufferedInputStream(file);
        in.mark(SNIFFED_BYTES);
        byte[] head = TextFile.head(in, SNIFFED_BYTES);
        in.reset();
        SparkSetup setup = new SparkSetup();
        String start = new String(head, UTF_8).replace("\uFEFF", "");
        if (start.trim().startsWith("{")) {
            setup.readLog(in);
        } else if (start.matches("(?s).*[\\x00-\\x08].*")) {
            throw new IOException(
                    TextFile.NOT_UTF_8 + ". If it is a packed log, unpack it or give it to bin/embertap doctor");
        } else {
            setup.readDefaults(new String(TextFile.bytes(in), UTF_8));
        }
        return setup;
    }

    /** Notes what the Spark in a directory has on its class path without being told. */
    void installedIn(File sparkHome) {
        String[] jars = new File(sparkHome, "jars").list();
        for (String jar : jars == null ? new String[0] : jars) {
            classPath.add(new File(new File(sparkHome, "jars"), jar).getPath());
            Matcher core = CORE_JAR.matcher(jar);
            sparkVersion = core.matches() ? core.group(1) : sparkVersion;
        }
    }

    private void readLog(InputStream in) throws IOException {
        fromLog = true;
        try (MappingIterator<JsonNode> events =
                new ObjectMapper().readerFor(JsonNode.class).readValues(in)) {
            for (int read = 0; read < MAX_EVENTS_BEFORE_SETTINGS && events.hasNextValue(); read++) {
                JsonNode event = events.nextValue();
                if (event.has("Spark Version")) {
                    sparkVersion = event.path("Spark Version").asText();
                } else if (event.has("Spark Properties")) {
                    event.path("Spark Properties")
                            .properties()
                            .forEach(setting -> settings.put(
                                    setting.getKey(), setting.getValue().asText()));
                    event.path("Classpath Entries").properties().forEach(entry -> {
                        (entry.getValue().asText().equals("Added By User") ? shipped : classPath).add(entry.getKey());
                    });
                    return;
                }
            }
        } catch (JsonProcessingException e) {
            throw new IOException("it is not a Spark event log, or is damaged before the app's settings", e);
        }
        throw new IOException("it is not a Spark event log, or lacks the app's settings");
    }

    /** As Spark reads it, to which a byte-order mark or a no-break space is part of a key or a class name. */
    private void readDefaults(String text) throws IOException {
        settings.putAll(TextFile.properties(text));
        settings.forEach((key, value) -> {
            String names = value.contains("io.embertap.") ? key + value : key;
            if ((key + value).contains("embertap") && INVISIBLE.matcher(names).find() && oddities.isEmpty()) {
                oddities.add("Spark would misread "
                        + INVISIBLE.matcher(key).replaceAll(" ").trim().split(" ", -1)[0] + ", because of an invisible"
                        + " character. Save the file as UTF-8 without a byte order mark, and retype that line.");
            }
        });
        for (Part part : Part.values()) {
            boolean inAnEarlierLine = Pattern.compile("(?m)^\\s*" + part.key + "[\\s=:].*" + part.className)
                    .matcher(text)
                    .find();
            if (inAnEarlierLine && !settings.getOrDefault(part.key, "").contains(part.className)) {
                oddities.add(
                        part.key + " is set twice, and the later line replaces Embertap's. Join them with a comma.");
            }
        }
    }
}
