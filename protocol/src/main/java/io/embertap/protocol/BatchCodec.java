package io.embertap.protocol;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Turns batches into JSON and back. Unknown fields and event kinds are skipped, so producers can be newer. */
public final class BatchCodec {
    /** Rises only with a change that an older reader would misread. */
    public static final int VERSION = 1;

    /** Under Kafka's default limit of 1 MiB, with room for the key and framing. */
    public static final int MAX_BYTES = 900 * 1024;

    public static final int MAX_TEXT_LENGTH = 8192;

    private static final ObjectMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(MAX_TEXT_LENGTH)
                            .maxNameLength(512)
                            .maxNestingDepth(32)
                            .build())
                    .build())
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.NON_NULL))
            .defaultSetterInfo(JsonSetter.Value.construct(Nulls.SKIP, Nulls.SKIP))
            .build();

    private BatchCodec() {}

    public static byte[] encode(Batch batch) {
        try {
            return JSON.writeValueAsBytes(batch);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Batch decode(byte[] record) throws InvalidBatchException {
        if (record.length > MAX_BYTES) {
            throw new InvalidBatchException("the record has " + record.length + " bytes; the limit is " + MAX_BYTES);
        }
        Batch batch;
        try {
            batch = JSON.readValue(record, Batch.class);
        } catch (IOException e) {
            // A later version may have any shape.
            requireKnown(versionOf(record));
            throw explain(e);
        }
        if (batch == null || batch.version < 1) {
            throw new InvalidBatchException("the record has no version");
        }
        requireKnown(batch.version);
        if (batch.run.appId.isEmpty()
                || batch.run.cluster.isEmpty()
                || batch.producer.isEmpty()
                || batch.sequence < 0) {
            throw new InvalidBatchException("the record lacks its app id, cluster, producer or sequence number");
        }
        return batch;
    }

    public static byte[] encodeReport(PluginReport report) throws IOException {
        return JSON.writeValueAsBytes(report);
    }

    public static PluginReport decodeReport(byte[] json) throws IOException {
        return JSON.readValue(json, PluginReport.class);
    }

    private static void requireKnown(int version) throws InvalidBatchException {
        if (version > VERSION) {
            throw new InvalidBatchException("the record has version " + version + " and this service reads " + VERSION
                    + ": upgrade the service");
        }
    }

    private static int versionOf(byte[] record) {
        try (JsonParser json = JSON.createParser(record)) {
            json.nextToken();
            for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
                json.nextToken();
                if (field.equals("version")) {
                    return json.getValueAsInt();
                }
                json.skipChildren();
            }
            return 0;
        } catch (IOException unreadable) {
            return 0;
        }
    }

    private static InvalidBatchException explain(IOException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof InvalidBatchException) {
                return (InvalidBatchException) cause;
            }
            if (cause instanceof StreamConstraintsException) {
                return new InvalidBatchException("the record has a text or nesting past the limit");
            }
        }
        JsonLocation location =
                failure instanceof JsonProcessingException ? ((JsonProcessingException) failure).getLocation() : null;
        String where = location == null || location.getByteOffset() < 0 ? "" : " at byte " + location.getByteOffset();
        return new InvalidBatchException((failure instanceof JsonMappingException
                        ? "the record is not shaped like a batch"
                        : "the record is not JSON")
                + where);
    }
}
