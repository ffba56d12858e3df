package io.embertap.protocol;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.stream.Stream;

/** What grants an app its executors. */
public enum ClusterManager {
    LOCAL,
    STANDALONE,
    KUBERNETES,
    YARN,
    /** Any other, and any that only a newer listener knows. */
    OTHER;

    @JsonValue
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    @JsonCreator
    public static ClusterManager named(String id) {
        return Stream.of(values())
                .filter(manager -> manager.id().equals(id))
                .findFirst()
                .orElse(OTHER);
    }
}
