package io.embertap.api;

import io.embertap.analysis.aggregate.StoredProfile;
import io.embertap.driver.app.CheckStates;
import io.embertap.profile.ResultChecks;
import io.embertap.profile.RunProfile;
import io.embertap.profile.SealChecks;
import io.embertap.profile.ShuffleChecks;
import io.embertap.protocol.AppInfo;
import io.embertap.protocol.CheckGap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How much of a run one check covered: its shuffle reads, or its queries, by outcome.
 *
 * @param state one of the {@link CheckStates}
 * @param note why it does not run, and what to do about that
 * @param unchecked by reason
 * @param seal for shuffles, what the seal covered, if it is on
 */
public record Checks(
        String state,
        @Nullable String note,
        long verified,
        long mismatched,
        Map<String, Long> unchecked,
        @Nullable Seal seal) {
    /**
     * What the seal covered.
     *
     * @param reads one for each stage that took rows from a sealed exchange
     * @param readsCounted those whose number of rows was compared too
     * @param unsealed the other shuffles, by reason
     */
    public record Seal(long exchanges, long reads, long readsCounted, long stoppedTasks, Map<String, Long> unsealed) {
        public Seal {
            unsealed = new TreeMap<>(unsealed);
        }
    }

    /** Other threads read it while the run goes on. */
    public Checks {
        unchecked = new TreeMap<>(unchecked);
    }

    public long uncheckedTotal() {
        return unchecked.values().stream().mapToLong(Long::longValue).sum();
    }

    static Checks ofShuffles(StoredProfile profile) {
        RunProfile run = profile.run();
        ShuffleChecks checks = profile.shuffleChecks();
        Map<String, Long> unchecked = new TreeMap<>(checks.unchecked);
        if (run.state == RunProfile.State.ENDED && checks.deferred() > 0) {
            unchecked.merge(CheckGap.PARTIAL_READ, checks.deferred(), Long::sum);
        }
        if (checks.seal == null && !CheckStates.ON.equals(run.app.seal)) {
            String note = run.app.seal == null || run.app.shuffleCheck.equals(CheckStates.ON)
                    ? CheckStates.shuffleNote(run.app)
                    : CheckStates.sealNote(run.app);
            return new Checks(run.app.shuffleCheck, note, checks.verified, checks.mismatched, unchecked, null);
        }
        SealChecks found = checks.seal == null ? new SealChecks() : checks.seal;
        Seal seal = new Seal(found.exchanges, found.reads, found.readsCounted, found.brokenTasks, found.unsealed);
        // The shuffle manager counts every read, sealed or not.
        return run.app.shuffleCheck.equals(CheckStates.ON)
                ? new Checks(
                        CheckStates.ON, null, checks.verified, checks.mismatched + found.brokenTasks, unchecked, seal)
                : new Checks(
                        CheckStates.ON,
                        null,
                        Math.max(0, found.reads - found.miscountedReads),
                        found.brokenTasks + found.miscountedReads,
                        found.unsealed,
                        seal);
    }

    static Checks ofResults(StoredProfile profile) {
        AppInfo app = profile.run().app;
        ResultChecks checks = profile.resultChecks();
        return new Checks(
                app.resultCheck,
                CheckStates.resultNote(app),
                checks.verified,
                checks.mismatched,
                checks.unchecked,
                null);
    }
}
