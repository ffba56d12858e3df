package io.embertap.analysis;

import io.embertap.analysis.aggregate.RunTables;
import io.embertap.analysis.aggregate.StoredProfile;
import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.finding.RuleFaults;
import io.embertap.finding.Verdict;
import io.embertap.integrity.ResultDivergence;
import io.embertap.integrity.ShuffleCorruption;
import io.embertap.integrity.ShuffleNondeterminism;
import io.embertap.profile.FiringDeadline;
import io.embertap.profile.Reruns;
import io.embertap.profile.ResultChecks;
import io.embertap.profile.ShuffleChecks;
import io.embertap.protocol.FindingType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Runs the rules about wrong results, whose findings fire for a set time rather than while a state lasts. */
final class WrongResults {
    static final Set<FindingType> TYPES =
            Set.of(FindingType.SHUFFLE_CORRUPTION, FindingType.SHUFFLE_NONDETERMINISM, FindingType.RESULT_DIVERGENCE);

    private WrongResults() {}

    static List<Verdict> judge(Transaction rows, StoredProfile profile, long now, long firingMs, RuleFaults faults) {
        String runId = profile.run().runId;
        long until = now + firingMs;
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
        List<Verdict> verdicts = new ArrayList<>();
        faults.guard(
                () -> ShuffleCorruption.judge(profile, now).ifPresent(verdicts::add), FindingType.SHUFFLE_CORRUPTION);
        faults.guard(
                () -> ShuffleNondeterminism.judge(profile, now).ifPresent(verdicts::add),
                FindingType.SHUFFLE_NONDETERMINISM);
        faults.guard(
                () -> ResultDivergence.judge(profile, now).ifPresent(verdicts::add), FindingType.RESULT_DIVERGENCE);
        return verdicts;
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
