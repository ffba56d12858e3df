package io.embertap.analysis;

import io.embertap.analysis.aggregate.RunTables;
import io.embertap.analysis.aggregate.StoredProfile;
import io.embertap.analysis.store.Transaction;
import io.embertap.cost.RunUsage;
import io.embertap.failure.Ending;
import io.embertap.profile.RunProfile;
import java.time.Duration;

/** Sends a run's usage to be booked: now and then while it runs, and whenever it changes after that. */
final class UsageReporter {
    private static final long INTERVAL_MS = Duration.ofMinutes(5).toMillis();
    private static final long FIRST_AFTER_MS = Duration.ofMinutes(1).toMillis();

    private UsageReporter() {}

    static void report(Transaction rows, StoredProfile profile, Ending ending, long now, Outcome outcome) {
        RunProfile run = profile.run();
        // Half a replay must not take the place of a whole run that was booked before.
        boolean waits =
                run.replayed || now - run.bookedAt < INTERVAL_MS || run.appTime - run.key.startTime < FIRST_AFTER_MS;
        if (run.state == RunProfile.State.RUNNING && waits) {
            return;
        }
        RunUsage usage = RunUsage.of(run, profile.days(), ending.outcome());
        int digest = usage.toString().hashCode();
        if (digest != run.booked) {
            rows.put(RunTables.RUN, run.runId, run).booked = digest;
            run.bookedAt = now;
            outcome.usages.add(usage);
        }
    }
}
