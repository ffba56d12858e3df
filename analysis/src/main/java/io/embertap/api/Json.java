package io.embertap.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.embertap.finding.Recommendation;
import io.embertap.protocol.StreamProgress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;

/** The JSON of the routes and of the output topics: unknown values are absent, and constants are lower-case. */
public final class Json {
    /** Rises only with a change that an older reader of the output topics would misread. */
    public static final int RECORD_VERSION = 1;

    private static final byte[] RECORD_START = ("{\"version\":" + RECORD_VERSION + ",").getBytes(UTF_8);

    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
            .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.NON_NULL))
            .addMixIn(Recommendation.class, UnsetIsNull.class)
            .addMixIn(StreamProgress.class, Untagged.class)
            .build();

    private Json() {}

    public static ObjectNode object(Object value) {
        return MAPPER.valueToTree(value);
    }

    public static byte[] bytes(Object value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static JsonNode parse(byte[] json) throws IOException {
        return MAPPER.readTree(json);
    }

    public static <T> T read(byte[] json, Class<T> type) throws IOException {
        return MAPPER.readValue(json, type);
    }

    /** Reads a finding's evidence as the record that it was made from. */
    public static <T> T read(Map<String, Object> evidence, Class<T> type) {
        return MAPPER.convertValue(evidence, type);
    }

    /** The value of a record in an output topic. */
    public static byte[] record(Object value) {
        byte[] fields = bytes(value);
        // The version takes the place of the opening brace.
        return ByteBuffer.allocate(RECORD_START.length + fields.length - 1)
                .put(RECORD_START)
                .put(fields, 1, fields.length - 1)
                .array();
    }

    public static <T> T readRecord(byte[] record, Class<T> type) throws IOException {
        boolean ours = Arrays.mismatch(record, RECORD_START) == RECORD_START.length;
        if (!ours && parse(record).path("version").asInt() != RECORD_VERSION) {
            throw new IOException("the record's version is not " + RECORD_VERSION);
        }
        return MAPPER.readValue(record, type);
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NONE)
    private interface Untagged {}

    private interface UnsetIsNull {
        @JsonInclude(JsonInclude.Include.ALWAYS)
        @SuppressWarnings("UnusedMethod") // Jackson reads its annotation.
        String current();
    }
}
