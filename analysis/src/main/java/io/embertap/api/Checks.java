package io.embertap.api;

import io.embertap.analysis.aggregate.StoredProfile;
import io.embertap.driver.app.CheckStates;
import io.embertap.profile.ResultChecks;
import io.embertap.profile.RunProfile;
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
 */
public record Checks(String state, @Nullable String note, long verified, long mismatched, Map<String, Long> unchecked) {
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
        return new Checks(
                run.app.shuffleCheck, CheckStates.shuffleNote(run.app), checks.verified, checks.mismatched, unchecked);
    }

    static Checks ofResults(StoredProfile profile) {
        AppInfo app = profile.run().app;
        ResultChecks checks = profile.resultChecks();
        return new Checks(
                app.resultCheck, CheckStates.resultNote(app), checks.verified, checks.mismatched, checks.unchecked);
    }
}
