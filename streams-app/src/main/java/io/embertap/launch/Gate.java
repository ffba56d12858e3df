package io.embertap.launch;

import io.embertap.analysis.WrongResults;
import io.embertap.api.AppDetail;
import io.embertap.api.AppSummary;
import io.embertap.api.Checks;
import io.embertap.driver.app.CheckStates;
import io.embertap.finding.Finding;
import io.embertap.finding.Severity;
import io.embertap.page.PageFormat;
import io.embertap.page.SafeText;
import io.embertap.protocol.RunOutcome;
import io.embertap.report.FailureLines;
import io.embertap.tuning.rule.Advice;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says whether a run's output may be used. What is not known never passes. */
public record Gate(@Nullable Long maxDurationMs, @Nullable Double maxCoreHours) {
    public static final int PASSED = 0;
    public static final int UNKNOWN = 1;
    public static final int HELD = 3;

    /** An exit code, and the lines that explain it. */
    public record Answer(int exitCode, List<String> lines) {}

    public Answer judge(AppDetail app) {
        AppSummary run = app.summary();
        List<String> faults = new ArrayList<>(app.failure() == null ? List.of() : FailureLines.of(app));
        for (Finding finding : app.findings()) {
            // Muting stops a page, and does not make a result right.
            if (WrongResults.TYPES.stream().anyMatch(finding::is)
                    && (finding.severity() == Severity.CRITICAL || finding.muted())) {
                faults.add(SafeText.line("Wrong result (" + finding.type() + "): " + finding.summary()));
            }
        }
        if (maxDurationMs != null && app.durationMs() > maxDurationMs) {
            faults.add("It took " + PageFormat.duration(app.durationMs()) + ", past its budget of "
                    + PageFormat.duration(maxDurationMs) + ".");
        }
        double coreHours = Advice.coreHours(app.timeline().coreTimeMs());
        if (maxCoreHours != null && coreHours > maxCoreHours) {
            faults.add("It held " + plain(coreHours) + " core-hours, past its budget of " + plain(maxCoreHours) + ".");
        }
        if (!faults.isEmpty()) {
            return new Answer(HELD, faults);
        } else if (run.outcome() != RunOutcome.SUCCEEDED) {
            return new Answer(UNKNOWN, FailureLines.of(app));
        } else if (!app.judged()) {
            return new Answer(UNKNOWN, List.of("It succeeded, and its results are still being compared."));
        }
        boolean checked = Stream.of(run.shuffleChecks(), run.resultChecks())
                .anyMatch(checks -> checks.state().equals(CheckStates.ON));
        if (!run.complete() && (checked || maxCoreHours != null)) {
            return new Answer(
                    UNKNOWN, List.of("It succeeded, but some of its events are missing, so it cannot be vouched for."));
        }
        return new Answer(
                PASSED,
                List.of("It succeeded. " + coverage("Shuffle reads", run.shuffleChecks()) + " "
                        + coverage("Query results", run.resultChecks())));
    }

    private static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }

    private static String coverage(String what, Checks checks) {
        return what
                + (checks.state().equals(CheckStates.ON)
                        ? ": " + checks.verified() + " verified, " + (checks.mismatched() + checks.uncheckedTotal())
                                + " not."
                        : " were not checked.");
    }
}
