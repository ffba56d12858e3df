package io.embertap.protocol;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The allow-listed Spark settings, and the runtime's versions. */
public final class Environment implements Event {
    @Text(Text.Kind.SETTINGS)
    public Map<String, String> settings = new TreeMap<>();

    @Text(Text.Kind.ID)
    public @Nullable String javaVersion;

    @Text(Text.Kind.ID)
    public @Nullable String scalaVersion;

    /** The heap that the driver's JVM was started with. A size that the app's code sets comes too late for it. */
    public @Nullable Long driverHeapBytes;

    /** What the listener found wrong with the settings. */
    @Text(Text.Kind.LABEL)
    public List<String> warnings = new ArrayList<>();

    /** What is known of settings whose values may not be sent, as the {@code SettingHints}. */
    @Text(Text.Kind.ID)
    public Set<String> hints = new TreeSet<>();

    /** The versions of the RAPIDS jars that the settings name. */
    @Text(Text.Kind.ID)
    public Set<String> rapidsVersions = new TreeSet<>();
}
