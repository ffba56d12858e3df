package io.embertap.analysis;

import io.embertap.analysis.aggregate.RunTables;
import io.embertap.analysis.aggregate.StoredProfile;
import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.driver.app.FindingType;
import io.embertap.profile.FiringDeadline;
import io.embertap.profile.Reruns;
import io.embertap.profile.ResultChecks;
import io.embertap.profile.ShuffleChecks;
import java.util.Set;
import java.util.stream.Stream;

/** Findings about wrong results fire for a set time, rather than while a state lasts. This starts that time. */
public final class WrongResults {
    public static final Set<FindingType> TYPES =
            Set.of(FindingType.SHUFFLE_CORRUPTION, FindingType.SHUFFLE_NONDETERMINISM, FindingType.RESULT_DIVERGENCE);

    private WrongResults() {}

    static void startFiring(Transaction rows, StoredProfile profile, long until) {
        String runId = profile.run().runId;
        ShuffleChecks shuffles = profile.shuffleChecks();
        Reruns reruns = profile.reruns();
        ResultChecks results = profile.resultChecks();
        start(rows, runId, RunTables.SHUFFLE_CHECKS, shuffles, Stream.of(shuffles.hold), until);
        start(
                rows,
                runId,
                RunTables.RERUNS,
                reruns,
                Stream.concat(
                        Stream.of(reruns.abortHold), reruns.shuffles.stream().map(rerun -> rerun.hold)),
                until);
        start(
                rows,
                runId,
                RunTables.RESULT_CHECKS,
                results,
                results.divergences.stream().map(ResultChecks.Held::hold),
                until);
    }

    private static <T> void start(
            Transaction rows, String runId, Table<T> table, T row, Stream<FiringDeadline> holds, long until) {
        boolean started = false;
        for (FiringDeadline hold : holds.toList()) {
            started |= hold.start(until);
        }
        if (started) {
            rows.put(table, runId, row);
            new Timer(until, Timer.Kind.JUDGE_RUN, runId).set(rows);
        }
    }
}
