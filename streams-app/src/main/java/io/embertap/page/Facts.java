package io.embertap.page;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.finding.Unit;
import io.embertap.finding.Words;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Puts evidence of any shape into words. */
public final class Facts {
    private Facts() {}

    /** The name less the unit, which its value shows. */
    public static String label(String name) {
        String ending = switch (Unit.of(name)) {
            case MILLIS, BYTES, PERCENT -> Unit.of(name).ending;
            case INSTANT, ID, IDS, COUNT -> "";
        };
        return name.matches("[a-zA-Z]+") ? PageFormat.title(name.replaceFirst(ending + "$", "")) : name;
    }

    /** For a value that has no parts, or a list of such. */
    public static String value(String name, JsonNode value) {
        if (value.isArray()) {
            return value.valueStream().map(item -> value(name, item)).collect(Collectors.joining(", "));
        } else if (value.isBoolean()) {
            return value.asBoolean() ? "yes" : "no";
        }
        if (value.isFloatingPointNumber()) {
            return PageFormat.amount(value.asDouble()) + (Unit.of(name) == Unit.PERCENT ? "%" : "");
        }
        return value.isIntegralNumber() ? number(name, value.asLong()) : value.asText();
    }

    static String number(String name, long value) {
        return switch (Unit.of(name)) {
            case MILLIS -> PageFormat.duration(value);
            case INSTANT -> PageFormat.time(value);
            case BYTES -> Words.bytes(value);
            case PERCENT -> value + "%";
            case ID, IDS -> String.valueOf(value);
            case COUNT -> PageFormat.count(value);
        };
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
