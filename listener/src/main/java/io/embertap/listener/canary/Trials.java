package io.embertap.listener.canary;

import io.embertap.listener.canary.Outcome.Kind;
import io.embertap.listener.seal.KnownEngines;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.SparkSession;

/** Part two: runs the same queries under each check in turn, which must change no answer and catch a planted fault. */
final class Trials {
    private Trials() {}

    static void run(Runner runner, Setup setup, Map<Check, Outcome> outcomes) throws TimeoutException {
        runner.beginTrials();
        setup.knownEngine = knowsEngine(runner.newSession());
        for (Check check : Check.values()) {
            String obstacle = setup.obstacleTo(check);
            if (obstacle != null) {
                outcomes.put(check, Kind.NOT_TRIED.because(obstacle));
                continue;
            }
            SparkSession session = runner.newSession();
            runner.digestShuffles(false);
            // The owner will be told to use the result check beside the others, so they are tried together.
            Outcome results = outcomes.get(Check.RESULT);
            if (results != null && results.kind == Kind.PASSED) {
                trialOf(Check.RESULT, runner).switchOn(session);
            }
            Outcome outcome = attempt(runner, session, check);
            runner.requireInTime();
            outcomes.put(check, outcome);
        }
    }

    private static Outcome attempt(Runner runner, SparkSession session, Check check) throws TimeoutException {
        Trial trial = trialOf(check, runner);
        List<Probe> probes = new ArrayList<>(Probe.round(0, runner.tasks()));
        probes.add(Probe.AVERAGE);
        runner.observed();
        try {
            trial.switchOn(session);
            for (Probe probe : probes) {
                if (!runner.ask(session, probe, ", with the " + check.title + " on")) {
                    return Kind.UNSAFE.because("An answer was wrong with it on. Either it changed that answer, or the"
                            + " shuffle fails rarely: test that for longer, with --shuffle-only --seconds 600.");
                }
            }
            Observed healthy = runner.observed();
            return healthy.fault == null
                    ? trial.judge(session, healthy)
                    : Kind.NOT_WORKING.because("Its part in the listener met a fault: " + healthy.fault);
        } catch (TimeoutException late) {
            throw late;
        } catch (Exception | LinkageError fault) {
            return Kind.UNSAFE.because("A query failed with it on: " + Errors.describe(fault));
        }
    }

    private static boolean knowsEngine(SparkSession session) {
        try {
            return KnownEngines.include(session);
        } catch (RuntimeException | LinkageError otherInternals) {
            return false;
        }
    }

    private static Trial trialOf(Check check, Runner runner) {
        switch (check) {
            case RESULT:
                return new ResultTrial(runner);
            case SHUFFLE:
                return new ShuffleTrial(runner);
            case SEAL:
                return new SealTrial(runner);
        }
        throw new AssertionError(check);
    }
}
