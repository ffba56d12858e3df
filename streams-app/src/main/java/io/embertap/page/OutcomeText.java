package io.embertap.page;

import io.embertap.api.AppDetail;
import io.embertap.api.AppSummary;
import io.embertap.driver.app.CheckStates;
import io.embertap.failure.Failure;
import io.embertap.finding.Words;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.RunOutcome;

/** How a run ended, in the words that its page, its report and {@code check} share. */
public final class OutcomeText {
    private OutcomeText() {}

    public static String of(AppDetail app) {
        AppSummary run = app.summary();
        String basis = Boolean.TRUE.equals(app.outcomeInferred())
                ? ", going by the last work in its log"
                : run.exitCode() == null ? "" : ", with exit code " + run.exitCode();
        return run.outcome() == null
                ? "It has not ended yet."
                : switch (run.outcome()) {
                    case SUCCEEDED -> "It succeeded.";
                    case FAILED -> "It failed" + basis + ".";
                    case KILLED -> "It was killed" + basis + ".";
                    case UNKNOWN -> "Its outcome is unknown: " + whyUnknown(app);
                };
    }

    public static String otherErrors(AppDetail app) {
        return app.summary().outcome() == RunOutcome.SUCCEEDED ? "Errors that the program got past" : "Other errors";
    }

    public static String cost(Failure failure) {
        return Words.count(failure.count(), "failure")
                + (failure.wastedMs() == null ? "" : ", " + Words.duration(failure.wastedMs()) + " of task time");
    }

    private static String whyUnknown(AppDetail app) {
        if (app.summary().state() == RunProfile.State.LOST) {
            return "it has no end.";
        }
        return app.summary().shuffleChecks().state().equals(CheckStates.EVENT_LOG)
                ? "an event log does not show how the program exited."
                : "the listener could not see its exit code. embertap run records that.";
    }
}
