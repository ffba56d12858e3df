package io.embertap.analysis;

import io.embertap.analysis.aggregate.RunTables;
import io.embertap.analysis.store.Transaction;
import io.embertap.failure.Ending;
import io.embertap.failure.Failure;
import io.embertap.failure.RootCauses;
import io.embertap.failure.RunReport;
import io.embertap.finding.AffectedApp;
import io.embertap.profile.Profile;
import io.embertap.profile.RunProfile;
import io.embertap.profile.Status;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Tells a run's cluster how the run is going, each time that changes. */
final class RunReporter {
    /** The log of a run that is older than this is history, and raises nothing. */
    private static final long MAX_REPLAY_AGE_MS = Duration.ofDays(1).toMillis();

    private RunReporter() {}

    static void report(Transaction rows, Profile profile, Ending ending, long stallAfterMs, Outcome outcome) {
        RunProfile run = profile.run();
        RunReport.Phase phase = phase(profile, ending, stallAfterMs);
        Failure failure = phase == RunReport.Phase.FAILED ? new RootCauses(profile).fatal(ending) : null;
        // The reason for a failure can come after the failure.
        String state = phase + (failure == null ? "" : " " + failure.signature() + " " + ending.exitCode());
        if (state.equals(run.reported)) {
            return;
        }
        rows.put(RunTables.RUN, run.runId, run).reported = state;
        long at = run.replayed ? Math.min(run.heardAt, run.appTime) : run.heardAt;
        if ((phase != RunReport.Phase.RUNNING || run.app.due != null) && run.heardAt - at < MAX_REPLAY_AGE_MS) {
            outcome.reports.add(new RunReport(
                    AffectedApp.of(run.key, run.app),
                    run.app.name,
                    run.app.workload,
                    run.app.launchId,
                    phase,
                    at - (run.appTime - run.key.startTime),
                    at,
                    run.app.page,
                    run.replayed ? null : run.app.due,
                    ending.exitCode(),
                    run.replayed,
                    failure,
                    failure == null || ending.fatal() == null ? null : streamRanMs(profile, ending.fatal().streamId),
                    stallAfterMs));
        }
    }

    private static RunReport.Phase phase(Profile profile, Ending ending, long stallAfterMs) {
        RunProfile run = profile.run();
        if (ending.outcome() == null) {
            return RunReport.Phase.STREAMING.name().equals(run.reported) || streamsRunWell(profile, stallAfterMs)
                    ? RunReport.Phase.STREAMING
                    : RunReport.Phase.RUNNING;
        }
        return switch (ending.outcome()) {
            case SUCCEEDED -> RunReport.Phase.SUCCEEDED;
            case FAILED -> RunReport.Phase.FAILED;
            case KILLED -> RunReport.Phase.KILLED;
            case UNKNOWN -> run.state == RunProfile.State.LOST ? RunReport.Phase.LOST : RunReport.Phase.ENDED;
        };
    }

    private static boolean streamsRunWell(Profile profile, long stallAfterMs) {
        RunProfile run = profile.run();
        return run.runningStreams > 0
                && !run.silent
                && profile.streams().stream()
                        .allMatch(stream -> stream.status == Status.ENDED
                                || (stream.status == Status.RUNNING
                                        && stream.batches > 0
                                        && run.appTime - stream.startTime >= stallAfterMs));
    }

    private static @Nullable Long streamRanMs(Profile profile, @Nullable String streamId) {
        return streamId == null
                ? null
                : profile.streams().stream()
                        .filter(stream -> stream.queryId.equals(streamId))
                        .map(stream -> stream.endTime - stream.startTime)
                        .findFirst()
                        .orElse(0L);
    }
}
