package io.embertap.protocol;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The allow-listed Spark settings, and the runtime's versions. */
public final class Environment implements Event {
    public Map<String, String> settings = new TreeMap<>();
    public @Nullable String javaVersion;
    public @Nullable String scalaVersion;
}
