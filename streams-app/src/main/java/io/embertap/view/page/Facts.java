package io.embertap.view.page;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.finding.Words;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Puts evidence of any shape into words, going by the ends of its names. */
public final class Facts {
    private Facts() {}

    /** The name less the unit, which its value shows. */
    public static String label(String name) {
        return name.matches("[a-zA-Z]+")
                ? PageFormat.title(name.replaceFirst("(?<=[a-z])(Ms|Percent|Bytes)$", ""))
                : name;
    }

    /** For a value that has no parts, or a list of such. */
    public static String value(String name, JsonNode value) {
        if (value.isArray()) {
            return value.valueStream().map(item -> value(name, item)).collect(Collectors.joining(", "));
        } else if (value.isBoolean()) {
            return value.asBoolean() ? "yes" : "no";
        } else if (!value.isIntegralNumber()) {
            return value.asText();
        } else if (name.matches(".*(Ms|[a-z]Time)")) {
            return PageFormat.duration(value.asLong());
        } else if (name.matches(".*At|time|watermark")) {
            return PageFormat.time(value.asLong());
        } else if (name.matches("bytes|.*Bytes.*")) {
            return Words.bytes(value.asLong());
        }
        return name.matches(".*(Ids?|Partition|Indexes)")
                ? value.asText()
                : PageFormat.count(value.asLong()) + (name.endsWith("Percent") ? "%" : "");
    }

    public static String lines(JsonNode texts) {
        return texts.valueStream().map(JsonNode::asText).collect(Collectors.joining("\n"));
    }

    public static boolean isFlat(JsonNode value) {
        return !value.isObject() && value.valueStream().noneMatch(JsonNode::isContainerNode);
    }

    /** The fields that have something to show. The remedy has the commands already. */
    public static List<Map.Entry<String, JsonNode>> fields(JsonNode object) {
        return object.propertyStream()
                .filter(field -> !field.getKey().equals("commands")
                        && !(field.getValue().isContainerNode()
                                && field.getValue().isEmpty()))
                .toList();
    }
}
