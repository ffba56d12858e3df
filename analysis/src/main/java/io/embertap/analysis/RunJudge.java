package io.embertap.analysis;

import io.embertap.analysis.aggregate.RunTables;
import io.embertap.analysis.aggregate.StoredProfile;
import io.embertap.analysis.aggregate.UsageAggregator;
import io.embertap.analysis.store.Transaction;
import io.embertap.driver.app.FindingType;
import io.embertap.failure.Ending;
import io.embertap.finding.Finding;
import io.embertap.finding.RuleFaults;
import io.embertap.finding.RunRule;
import io.embertap.finding.Verdict;
import io.embertap.integrity.ResultDivergence;
import io.embertap.integrity.ShuffleCorruption;
import io.embertap.integrity.ShuffleNondeterminism;
import io.embertap.profile.RunProfile;
import io.embertap.stall.JobStall;
import io.embertap.stall.StreamStalls;
import io.embertap.tuning.Advisor;
import io.embertap.tuning.StandingAdvice;
import io.embertap.tuning.history.RunCosts;
import io.embertap.tuning.loop.Observation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the rules over one run. */
final class RunJudge {
    private static final List<RunRule> RULES = List.of(
            new ShuffleCorruption(),
            new ShuffleNondeterminism(),
            new ResultDivergence(),
            new JobStall(),
            new StreamStalls());

    /** The rules over stages read up to a hundred rows, and advice that changed more often would be no use. */
    private static final long ADVICE_INTERVAL_MS = 10_000;

    /** An older run changes more slowly, so it is judged after each twentieth of its age, up to this. */
    private static final long MAX_ADVICE_INTERVAL_MS = 300_000;

    private final AnalysisSettings settings;

    RunJudge(AnalysisSettings settings) {
        this.settings = settings;
    }

    void judge(Transaction rows, RunProfile run, long now, Outcome outcome) {
        UsageAggregator.migrate(rows, run);
        StoredProfile profile = new StoredProfile(rows, run);
        boolean running = run.state == RunProfile.State.RUNNING;
        RuleFaults faults = outcome.faults;
        if (adviceIsDue(run, now)) {
            faults.guard(() -> advise(rows, profile, now, outcome));
        }
        WrongResults.startFiring(rows, profile, now + settings.wrongResultMs());
        List<Verdict> verdicts = new ArrayList<>();
        for (RunRule rule : RULES) {
            faults.guard(
                    () -> verdicts.addAll(rule.judge(profile, settings.stallAfterMs(run.app), now)),
                    rule.types().toArray(FindingType[]::new));
        }

        // A performance problem is over with its run, but one that is first seen at the end still goes on record.
        FindingLedger ledger = new FindingLedger(rows, run.runId, settings.findingRetentionMs());
        List<Verdict> performance = run.closed ? List.of() : profile.advice().verdicts();
        Function<Finding, Finding.@Nullable Resolution> why =
                over -> faults.leftUnjudged(over) ? null : resolution(over, running);
        ledger.reconcile(Stream.concat(verdicts.stream(), performance.stream()).toList(), why, now, outcome);
        if (!running && !run.closed) {
            ledger.reconcile(verdicts, why, now, outcome);
            rows.put(RunTables.RUN, run.runId, run).close();
        }
        faults.guard(() -> conclude(rows, profile, now, outcome));
        faults.guard(() -> DemandReporter.report(rows, run, settings, now, outcome));
        outcome.profiles.add(profile);
    }

    private void conclude(Transaction rows, StoredProfile profile, long now, Outcome outcome) {
        RunProfile run = profile.run();
        Ending ending = Ending.of(profile);
        RunReporter.report(rows, profile, ending, settings.stallAfterMs(run.app), outcome);
        UsageReporter.report(rows, profile, ending, now, outcome);
        observe(rows, profile, ending, outcome);
        if (run.owesCosts && ending.outcome() != null) {
            rows.put(RunTables.RUN, run.runId, run).owesCosts = false;
            if (ending.fatal() == null) {
                RunCosts.of(profile).ifPresent(outcome.finishedRuns::add);
            }
        }
    }

    /** Tells the loop of a run's end, and again if the reason for it comes later. A success waits for its results' comparisons. */
    private static void observe(Transaction rows, StoredProfile profile, Ending ending, Outcome outcome) {
        RunProfile run = profile.run();
        if (ending.outcome() == null || (ending.fatal() == null && run.awaitedComparisons > 0)) {
            return;
        }
        Observation.of(profile, ending, profile.advice().recommendations()).ifPresent(seen -> {
            String state = seen.outcome() + " " + seen.cause() + " "
                    + seen.sample().advised().hashCode();
            if (!state.equals(run.observed)) {
                rows.put(RunTables.RUN, run.runId, run).observed = state;
                outcome.observations.add(seen);
            }
        });
    }

    private static Finding.Resolution resolution(Finding over, boolean running) {
        if (WrongResults.TYPES.stream().anyMatch(over::is)) {
            return Finding.Resolution.EXPIRED;
        }
        return running ? Finding.Resolution.CLEARED : Finding.Resolution.APP_ENDED;
    }

    /** Books a run that was stored by format version 1, and publishes its summary anew. It raises nothing. */
    static void migrate(Transaction rows, RunProfile run, long now, Outcome outcome) {
        if (UsageAggregator.migrate(rows, run)) {
            StoredProfile profile = new StoredProfile(rows, run);
            UsageReporter.report(rows, profile, Ending.of(profile), now, outcome);
            outcome.profiles.add(profile);
        }
    }

    void expire(Transaction rows, RunProfile run, long now, Outcome outcome) {
        new FindingLedger(rows, run.runId, settings.findingRetentionMs())
                .resolveAll(Finding.Resolution.EXPIRED, now, outcome);
        RunTables.deleteRun(rows, run.runId);
        DemandReporter.forget(rows, run.runId);
        outcome.expiredRunIds.add(run.runId);
    }

    private static boolean adviceIsDue(RunProfile run, long now) {
        if (run.state != RunProfile.State.RUNNING) {
            return run.changedSinceAdvice || !run.closed;
        }
        // Time alone changes a run too, as it holds cores that it does not use.
        long ageMs = run.appTime - run.key.startTime;
        long intervalMs = run.changedSinceAdvice ? Math.max(ADVICE_INTERVAL_MS, ageMs / 20) : MAX_ADVICE_INTERVAL_MS;
        return now - run.advisedAt >= Math.min(MAX_ADVICE_INTERVAL_MS, intervalMs)
                && (run.changedSinceAdvice || run.advisedAt > 0);
    }

    private static void advise(Transaction rows, StoredProfile profile, long now, Outcome outcome) {
        RunProfile run = rows.put(RunTables.RUN, profile.run().runId, profile.run());

        StandingAdvice before = profile.advice();
        int earlierFaults = outcome.faults.all().size();
        StandingAdvice fresh = Advisor.advise(profile, now, outcome.faults);
        if (outcome.faults.all().size() > earlierFaults) {
            fresh = fresh.keepingVerdictsOf(before);
        }
        StandingAdvice after = run.state == RunProfile.State.RUNNING ? before.after(fresh, now) : fresh;
        run.changedSinceAdvice = after.lags(fresh);
        run.advisedAt = now;
        if (!after.equals(before)) {
            rows.put(RunTables.ADVICE, run.runId, after);
        }
        if (!after.recommendations().equals(before.recommendations())) {
            outcome.newAdvice.add(profile);
        }
    }
}
