package io.embertap.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.api.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** Writes records as the rows of a table. A nested field's column is named by its path. */
public final class Csv {
    /** A spreadsheet runs a cell that starts so as a formula. */
    private static final Pattern FORMULA = Pattern.compile("(?s)(?!-?\\d+(\\.\\d+)?$)\\s*[=+@-].*");

    private Csv() {}

    static void write(Path file, List<String> leadingColumns, List<?> objects) throws IOException {
        Files.write(file, of(leadingColumns, objects));
    }

    /** The leading columns are there even if no row has them. */
    public static byte[] of(List<String> leadingColumns, List<?> objects) throws IOException {
        Set<String> columns = new LinkedHashSet<>(leadingColumns);
        List<Map<String, String>> rows = new ArrayList<>();
        for (Object object : objects) {
            Map<String, String> row = new LinkedHashMap<>();
            flatten("", Json.object(object), row);
            columns.addAll(row.keySet());
            rows.add(row);
        }
        StringBuilder text = new StringBuilder();
        try (CSVPrinter out = new CSVPrinter(
                text, CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get())) {
            out.printRecord(columns);
            for (Map<String, String> row : rows) {
                out.printRecord(columns.stream().map(row::get));
            }
        }
        return text.toString().getBytes(UTF_8);
    }

    private static void flatten(String column, JsonNode value, Map<String, String> row) {
        if (value.isObject()) {
            value.forEachEntry((name, field) -> flatten(column.isEmpty() ? name : column + "." + name, field, row));
        } else if (value.isArray()) {
            // A list of objects has a table of its own.
            if (value.valueStream().noneMatch(JsonNode::isContainerNode)) {
                row.put(column, cell(value.valueStream().map(JsonNode::asText).collect(Collectors.joining(" "))));
            }
        } else if (!value.isNull()) {
            row.put(column, cell(value.isDouble() ? value.decimalValue().toPlainString() : value.asText()));
        }
    }

    private static String cell(String text) {
        return FORMULA.matcher(text).matches() ? "'" + text : text;
    }
}
