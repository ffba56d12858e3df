package io.embertap.report;

import io.embertap.api.AppDetail;
import io.embertap.page.AdviceText;
import io.embertap.page.SafeText;

/** An app's advice as lines of {@code spark-defaults.conf}. */
public final class ConfLines {
    private ConfLines() {}

    public static String of(AppDetail app) {
        StringBuilder text = new StringBuilder(
                comment(app.summary().name() + " (" + app.summary().appId() + ")"));
        app.notes().forEach(note -> text.append(comment(note)));
        if (app.recommendations().isEmpty()) {
            text.append(comment(TextReport.NO_ADVICE));
        }
        AdviceText.byReason(app.recommendations()).forEach((reason, settings) -> {
            text.append(comment(reason));
            settings.forEach(
                    advice -> text.append(AdviceText.assignment(advice, " ")).append('\n'));
        });
        return text.toString();
    }

    private static String comment(String text) {
        return "# " + SafeText.line(text) + "\n";
    }
}
