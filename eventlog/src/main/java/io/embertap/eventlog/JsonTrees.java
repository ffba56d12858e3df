package io.embertap.eventlog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.embertap.driver.plan.PlanNode;
import io.embertap.driver.text.Scrubber;
import io.embertap.driver.text.Traces;
import io.embertap.protocol.Strings;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses the rarer events into trees, less their bulky parts, and reads values that may be absent or absurd. */
final class JsonTrees {
    /** Later than the year 2200 is no time that a driver gave. */
    static final long MAX_TIME = 7_258_118_400_000L;

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Lines.MAX_BYTES)
                    .maxNestingDepth(PlanNode.MAX_NODES)
                    .build())
            .build();
    private static final Set<String> UNUSED = Set.of(
            "physicalPlanDescription",
            "details",
            "Details",
            "Stage Infos",
            "Stack Trace",
            "Accumulator Updates",
            "Storage Level",
            "Callsite",
            "Internal",
            "Count Failed Values",
            "Metadata",
            "Hadoop Properties",
            "System Properties",
            "Metrics Properties",
            "Classpath Entries");

    private static final Set<String> USED_PROPERTIES = Set.of("spark.sql.execution.id", "spark.job.description");

    private JsonTrees() {}

    static JsonParser parser(String line) throws IOException {
        return JSON.createParser(line.getBytes(ISO_8859_1));
    }

    static JsonNode parse(String line) throws IOException {
        try (JsonParser parser = parser(line)) {
            parser.nextToken();
            JsonNode tree = read(parser);
            requireEnd(parser);
            return tree;
        }
    }

    static void requireEnd(JsonParser parser) throws IOException {
        if (parser.nextToken() != null) {
            throw new JsonParseException(parser, "more follows the event");
        }
    }

    /** Reads the value that the parser stands on. */
    static JsonNode read(JsonParser parser) throws IOException {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.START_OBJECT) {
            ObjectNode object = NODES.objectNode();
            boolean properties = "Properties".equals(parser.currentName());
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                if (UNUSED.contains(name) || (properties && !USED_PROPERTIES.contains(name))) {
                    parser.skipChildren();
                } else {
                    object.set(name, read(parser));
                }
            }
            return object;
        } else if (token == JsonToken.START_ARRAY) {
            ArrayNode array = NODES.arrayNode();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                array.add(read(parser));
            }
            return array;
        } else if (token == JsonToken.VALUE_STRING) {
            return NODES.textNode(parser.getText());
        } else if (token == JsonToken.VALUE_NUMBER_INT && parser.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
            return NODES.numberNode(parser.getLongValue());
        } else if (token == null || token == JsonToken.VALUE_NULL) {
            return NODES.nullNode();
        }
        return token.isBoolean()
                ? NODES.booleanNode(parser.getBooleanValue())
                : NODES.numberNode(parser.getDoubleValue());
    }

    static @Nullable String text(JsonNode node) {
        return node.isTextual() ? Strings.clip(node.asText(), Scrubber.INPUT_LIMIT) : null;
    }

    static @Nullable String error(JsonNode node) {
        return Traces.shortenOrNull(node.textValue());
    }

    /** A count or an id, which Spark writes as a number in some places and as text in others. */
    static @Nullable Long count(JsonNode node) {
        long value = node.isIntegralNumber() || node.isTextual() ? node.asLong(-1) : -1;
        return value < 0 ? null : value;
    }

    static @Nullable Long time(JsonNode node) {
        Long time = count(node);
        return time == null || time == 0 || time > MAX_TIME ? null : time;
    }

    /** For what an event is useless without. */
    static int id(JsonNode node) throws IOException {
        Long id = count(node);
        if (id == null || id > Integer.MAX_VALUE) {
            throw new IOException("an id is missing");
        }
        return id.intValue();
    }

    static List<Integer> ids(JsonNode array) {
        return array.valueStream()
                .filter(JsonNode::isIntegralNumber)
                .limit(1000)
                .map(JsonNode::asInt)
                .toList();
    }

    static Map<String, String> texts(JsonNode object) {
        Map<String, String> texts = new HashMap<>();
        object.forEachEntry((key, value) -> {
            if (value.isTextual()) {
                texts.put(key, Strings.clip(value.asText(), Scrubber.INPUT_LIMIT));
            }
        });
        return texts;
    }
}
