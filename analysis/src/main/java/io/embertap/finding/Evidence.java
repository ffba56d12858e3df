package io.embertap.finding;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects measurements in order, and leaves out the unknown ones. Each name says its {@link Unit}. */
public final class Evidence {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .enable(DeserializationFeature.USE_LONG_FOR_INTS)
            .defaultPropertyInclusion(JsonInclude.Value.ALL_NON_NULL)
            .build();

    private final Map<String, Object> facts = new LinkedHashMap<>();

    /** Gives a record's fields as they come back from a store, so that a stored finding equals a fresh one. */
    public static Map<String, Object> of(Object record) {
        return Collections.unmodifiableMap(MAPPER.convertValue(record, new TypeReference<Map<String, Object>>() {}));
    }

    public Evidence with(String name, @Nullable Object value) {
        if (value != null) {
            facts.put(name, value);
        }
        return this;
    }

    public Map<String, Object> build() {
        return of(facts);
    }
}
