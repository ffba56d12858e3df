package io.embertap.report;

import io.embertap.api.AppDetail;
import io.embertap.failure.Failure;
import io.embertap.page.OutcomeText;
import io.embertap.page.SafeText;
import java.util.ArrayList;
import java.util.List;

/** A root cause as lines of text. */
public final class FailureLines {
    private FailureLines() {}

    /** The outcome, and then all that is known of its cause. Each line is safe for a terminal. */
    public static List<String> of(AppDetail app) {
        Failure failure = app.failure();
        List<String> lines = new ArrayList<>(List.of(OutcomeText.of(app)));
        if (failure != null) {
            lines.add("Cause (" + failure.cause() + "): " + failure.summary());
            if (failure.location() != null) {
                lines.add("Your code: " + failure.location().inWords());
            }
            if (!failure.where().isEmpty()) {
                lines.add("Where: " + failure.where());
            }
            failure.symptoms().forEach(symptom -> lines.add("Symptom: " + symptom.inWords()));
            lines.add("What to do: " + failure.remedy() + " " + failure.retryInWords());
        }
        return lines.stream().map(SafeText::line).toList();
    }

    static String brief(Failure failure) {
        return failure.cause() + ": " + failure.summary() + " (" + OutcomeText.cost(failure)
                + (failure.where().isEmpty() ? "" : "; " + failure.where())
                + (failure.location() == null
                        ? ""
                        : "; at " + failure.location().inWords()) + ")";
    }
}
