package io.embertap.topology;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.smile.SmileGenerator;
import com.fasterxml.jackson.dataformat.smile.databind.SmileMapper;
import io.embertap.protocol.BatchCodec;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The form of everything internal that is stored or sent: a version byte, then the object's fields as Smile. */
final class RowCodec {
    private static final byte VERSION = 1;

    /** A larger row would be refused by its changelog, and that would stop the whole partition. */
    private static final int MAX_BYTES = BatchCodec.MAX_BYTES;

    private static final ObjectMapper SMILE = SmileMapper.builder()
            .disable(SmileGenerator.Feature.ENCODE_BINARY_AS_7BIT)
            .visibility(PropertyAccessor.FIELD, Visibility.ANY)
            .visibility(PropertyAccessor.IS_GETTER, Visibility.NONE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.USE_LONG_FOR_INTS)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .build();

    private RowCodec() {}

    static byte[] encode(Object row) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        bytes.write(VERSION);
        try {
            SMILE.writeValue(bytes, row);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (bytes.size() > MAX_BYTES) {
            throw new IllegalArgumentException("a " + row.getClass().getSimpleName() + " row has " + bytes.size()
                    + " bytes; the limit is " + MAX_BYTES);
        }
        return bytes.toByteArray();
    }

    static <T> T decode(byte[] bytes, Class<T> type) {
        if (bytes.length == 0 || bytes[0] != VERSION) {
            throw new IllegalArgumentException("a " + type.getSimpleName() + " row is not of version " + VERSION);
        }
        try {
            return SMILE.readValue(bytes, 1, bytes.length - 1, type);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
