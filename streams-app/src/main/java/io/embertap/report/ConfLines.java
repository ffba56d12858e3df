package io.embertap.report;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.view.AppJson;
import io.embertap.view.SafeText;

/** An app's advice as lines of {@code spark-defaults.conf}. */
public final class ConfLines {
    private ConfLines() {}

    public static String of(JsonNode app) {
        StringBuilder text = new StringBuilder(
                comment(app.path("name").asText() + " (" + app.path("appId").asText() + ")"));
        app.at("/resources/notes").forEach(note -> text.append(comment(note.asText())));
        if (app.path("recommendations").isEmpty()) {
            text.append(comment(TextReport.NO_ADVICE));
        }
        AppJson.byReason(app).forEach((reason, settings) -> {
            text.append(comment(reason));
            settings.forEach(
                    advice -> text.append(AppJson.assignment(advice, " ")).append('\n'));
        });
        return text.toString();
    }

    private static String comment(String text) {
        return "# " + SafeText.line(text) + "\n";
    }
}
