package io.embertap.tuning.loop;

import io.embertap.finding.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** Gives steps their verdicts, by the runs that had them. */
record Trials(TuningHistory history, long now) {
    static final int MAX_SAMPLES = 8;
    private static final int RUNS_TO_JUDGE = 4;
    private static final int MAX_RUNS = 7;
    private static final String WITHIN_NOISE = " That is within the workload's noise.";

    // In standard errors. A rollback is cheap, so it takes less proof than to keep a step early.
    private static final double SURE = 2;
    private static final double LIKELY = 1.5;
    private static final double PROBABLE = 1;

    /** Takes a run that succeeded under the trial. */
    void tried(Step trial, Observation run) {
        history.trialRuns++;
        if (run.whole()) {
            history.tried.add(run.sample().figuresOnly());
        }
        if (trial.purpose() == Step.Purpose.CURE) {
            keep(trial, "The next run succeeded.");
            return;
        }
        Optional<Difference> measured = compare(history.tried, history.baseline, Sample::durationMs);
        if (measured.isEmpty()) {
            undecided(trial, "No earlier run had a like input.");
            return;
        }
        Difference time = measured.get();
        boolean shrinks = trial.purpose() == Step.Purpose.SHRINK;
        Difference cost = compare(history.tried, history.baseline, shrinks ? Sample::cost : Sample::coreMs)
                .orElseThrow();
        Difference aim = shrinks ? cost : time;
        String words = aim.inWords(shrinks ? "cost" : "time");
        boolean last = time.runs() >= RUNS_TO_JUDGE;
        if (time.isLoss(last ? 0 : LIKELY) || cost.isLoss(LIKELY)) {
            rollBack(trial, time.isLoss(0) ? time.inWords("time") : cost.inWords("cost"));
        } else if (aim.isGain(last ? PROBABLE : SURE) && !time.isLoss(0)) {
            keep(trial, words);
        } else if (last) {
            rollBack(trial, words + WITHIN_NOISE);
        } else {
            undecided(trial, words);
        }
    }

    /** Takes a run that succeeded under the kept settings. A step that was kept on a lucky run can still go. */
    void settled(Sample sample) {
        compare(List.of(sample), history.baseline, Sample::durationMs)
                .ifPresent(deviation -> TuningHistory.append(history.deviations, deviation.log(), 20));
        TuningHistory.append(history.baseline, sample.figuresOnly(), MAX_SAMPLES);
        Optional<Difference> measured = compare(history.baseline, history.former, Sample::durationMs);
        Optional<Step> latest = history.steps.stream()
                .filter(step -> step.verdict() == Step.Verdict.KEPT)
                .reduce((earlier, later) -> later);
        boolean last = history.baseline.size() == MAX_SAMPLES;
        if (measured.isPresent() && latest.isPresent()) {
            Difference time = measured.get();
            boolean unproven =
                    last && (latest.get().purpose() == Step.Purpose.SPEED ? !time.isGain(PROBABLE) : time.isLoss(0));
            if (unproven || time.isLoss(LIKELY)) {
                List<Sample> before = List.copyOf(history.former);
                rollBack(latest.get(), time.inWords("time") + (time.isLoss(0) ? "" : WITHIN_NOISE));
                history.baseline.addAll(before);
            }
        }
        if (last) {
            history.former.clear();
        }
    }

    /** Counts a run under the trial that settles nothing. */
    void undecided(Step trial, String why) {
        if (history.trialRuns >= MAX_RUNS) {
            rollBack(trial, why + " " + Words.count(history.trialRuns, "run") + " have not shown that it helps.");
        } else {
            history.judge(trial, Step.Verdict.ON_TRIAL, now, why);
        }
    }

    void rollBack(Step step, String why) {
        if (step.purpose() == Step.Purpose.CURE) {
            step.settings().keySet().stream()
                    .flatMap(key -> Knob.of(key).stream())
                    .forEach(knob -> history.failedCures.merge(knob.property, knob.in(step.settings()), Math::min));
        }
        history.bar(step, 1);
        end(step, Step.Verdict.ROLLED_BACK, why);
    }

    /** Ends a step. If it was kept, what was measured or proposed on top of it no longer holds. */
    void end(Step step, Step.Verdict verdict, String why) {
        history.judge(step, verdict, now, why);
        if (step.verdict() == Step.Verdict.KEPT) {
            history.trial()
                    .ifPresent(trial ->
                            history.judge(trial, Step.Verdict.WITHDRAWN, now, "A step that it built on was ended."));
            history.baseline.clear();
            history.former.clear();
        }
        history.cleanRuns = 0;
    }

    private void keep(Step trial, String why) {
        history.judge(trial, Step.Verdict.KEPT, now, why);
        history.bar(trial, -1);
        // A slow success is better than the failure before it.
        history.former = new ArrayList<>(trial.purpose() == Step.Purpose.CURE ? List.of() : history.baseline);
        history.baseline = new ArrayList<>(history.tried);
        history.cleanRuns = 0;
    }

    private Optional<Difference> compare(List<Sample> after, List<Sample> before, ToDoubleFunction<Sample> figure) {
        return Difference.of(after, before, figure, history.noise());
    }
}
