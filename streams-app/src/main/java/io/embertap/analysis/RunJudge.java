package io.embertap.analysis;

import io.embertap.analysis.fold.RunTables;
import io.embertap.analysis.fold.StoredProfile;
import io.embertap.analysis.store.Transaction;
import io.embertap.finding.Verdict;
import io.embertap.profile.RunProfile;
import io.embertap.stall.JobStall;
import io.embertap.stall.StreamStalls;
import io.embertap.tuning.Advisor;
import io.embertap.tuning.DataSkew;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Runs the rules over one run. */
final class RunJudge {
    /** The rules over stages read up to a hundred rows, and advice that changed more often would be no use. */
    private static final long ADVICE_INTERVAL_MS = 10_000;

    private final AnalysisSettings settings;

    RunJudge(AnalysisSettings settings) {
        this.settings = settings;
    }

    void judge(Transaction rows, RunProfile run, long now, Outcome outcome) {
        StoredProfile profile = new StoredProfile(rows, run);
        boolean running = run.state == RunProfile.State.RUNNING;
        if (run.stagesChangedSinceAdvice && (!running || now - run.advisedAt >= ADVICE_INTERVAL_MS)) {
            advise(rows, profile, now, outcome);
        }
        List<Verdict> verdicts = new ArrayList<>(WrongResults.judge(rows, profile, now, settings.wrongResultMs()));
        long stallAfterMs = settings.stallAfterMs(run.app);
        JobStall.judge(run, stallAfterMs).ifPresent(verdicts::add);
        if (running && !run.replayed && run.streamEvents > 0) {
            verdicts.addAll(StreamStalls.judge(run, profile.streams(), stallAfterMs));
        }

        // A performance problem is over with its run, but one that is first seen at the end still goes on record.
        FindingLedger ledger = new FindingLedger(rows, run.runId, settings.findingRetentionMs());
        List<Verdict> performance = run.closed ? List.of() : profile.advice().verdicts();
        ledger.reconcile(Stream.concat(verdicts.stream(), performance.stream()).toList(), now, outcome);
        if (!running && !run.closed) {
            ledger.reconcile(verdicts, now, outcome);
            rows.put(RunTables.RUN, run.runId, run).closed = true;
        }

        DemandReporter.report(rows, run, settings, now, outcome);
        outcome.profiles.add(profile);
    }

    void expire(Transaction rows, RunProfile run, long now, Outcome outcome) {
        new FindingLedger(rows, run.runId, settings.findingRetentionMs()).reconcile(List.of(), now, outcome);
        RunTables.deleteRun(rows, run.runId);
        DemandReporter.forget(rows, run.runId);
        outcome.expiredRunIds.add(run.runId);
    }

    private static void advise(Transaction rows, StoredProfile profile, long now, Outcome outcome) {
        RunProfile run = rows.put(RunTables.RUN, profile.run().runId, profile.run());

        run.stagesChangedSinceAdvice = false;
        run.advisedAt = now;
        RunTables.Advice before = profile.advice();
        RunTables.Advice after = new RunTables.Advice(
                Advisor.advise(profile), DataSkew.judge(profile).stream().toList());
        if (!Unchanged.between(before, after)) {
            rows.put(RunTables.ADVICE, run.runId, after);
        }
        if (!Unchanged.between(before.recommendations(), after.recommendations())) {
            outcome.newAdvice.add(profile);
        }
    }
}
