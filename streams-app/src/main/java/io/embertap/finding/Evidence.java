package io.embertap.finding;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects measurements in order, and leaves out the unknown ones. */
public final class Evidence {
    private final Map<String, Object> facts = new LinkedHashMap<>();

    public Evidence with(String name, @Nullable Object value) {
        if (value != null) {
            facts.put(name, value);
        }
        return this;
    }

    public Map<String, Object> build() {
        return Collections.unmodifiableMap(facts);
    }
}
