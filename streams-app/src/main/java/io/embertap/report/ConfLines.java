package io.embertap.report;

import com.fasterxml.jackson.databind.JsonNode;

/** An app's advice as lines of {@code spark-defaults.conf}. */
public final class ConfLines {
    private ConfLines() {}

    public static String of(JsonNode app) {
        StringBuilder text = new StringBuilder("# "
                + Plain.line(
                        app.path("name").asText() + " (" + app.path("appId").asText() + ")") + "\n");
        if (app.path("recommendations").isEmpty()) {
            text.append("# Embertap has no change of settings to recommend.\n");
        }
        for (JsonNode advice : app.path("recommendations")) {
            text.append("# ")
                    .append(Plain.line(advice.path("reason").asText()))
                    .append('\n')
                    .append(assignment(advice, " "))
                    .append('\n');
        }
        return text.toString();
    }

    static String assignment(JsonNode advice, String separator) {
        return Plain.line(advice.path("property").asText()
                + separator
                + advice.path("recommended").asText());
    }
}
