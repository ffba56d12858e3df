package io.embertap.tuning.loop;

import io.embertap.driver.cause.FailureCause;
import io.embertap.profile.HeldByDay;
import io.embertap.protocol.RunOutcome;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Moves a workload's tuning on by one run. */
public final class Tuner {
    private static final int MAX_GROWTHS = 3;
    private static final int FAILURES_BEFORE_TRYING_AGAIN = 3;
    private static final int RECENT_RUNS = 30;
    private static final long MAX_START_MS = 60_000;

    /** No setting has a part in these. */
    private static final Set<FailureCause> BLAMELESS = Set.of(
            FailureCause.NODE_LOST,
            FailureCause.PREEMPTED,
            FailureCause.MISSING_INPUT,
            FailureCause.OUTPUT_EXISTS,
            FailureCause.CREDENTIALS_EXPIRED,
            FailureCause.STORAGE_UNAVAILABLE,
            FailureCause.DATABASE_UNAVAILABLE,
            FailureCause.COMMIT_CONFLICT);

    /** Their steps leave each task less room, and so may be why a larger input fails. */
    private static final Set<String> TIGHTENING_RULES =
            Set.of("unused_heap", "idle_cores", "tiny_tasks", "missed_broadcast");

    private final TuningHistory history;
    private final Bounds bounds;
    private final Observation run;
    private final long now;
    private final Trials trials;
    private final Proposals proposals;

    private Tuner(TuningHistory history, Bounds bounds, Observation run, long now) {
        this.history = history;
        this.bounds = bounds;
        this.run = run;
        this.now = now;
        trials = new Trials(history, now);
        proposals = new Proposals(history, bounds, run, now);
    }

    /** A run may be told of again, once more is known of its end. Only a failure is then looked at anew. */
    public static void accept(TuningHistory history, Bounds bounds, Observation run, long now) {
        String ending = run.member().runId() + " " + run.outcome();
        boolean repeated = history.counted.contains(ending);
        if (!repeated) {
            TuningHistory.append(history.counted, ending, RECENT_RUNS);
        }
        if (!repeated || run.outcome() == RunOutcome.FAILED) {
            new Tuner(history, bounds, run, now).learn(repeated);
        }
    }

    private void learn(boolean repeated) {
        followOwner();
        history.partitionSensitive |= run.partitionSensitive();
        for (Step step : List.copyOf(history.steps)) {
            if (step.stands() && history.steps.contains(step)) {
                confirm(step);
            }
        }
        Step trial = history.trial()
                .filter(step -> run.applied().equals(history.plan()))
                .orElse(null);
        switch (run.outcome()) {
            case SUCCEEDED -> succeeded(trial);
            case FAILED -> failed(trial, repeated);
            default -> killed(trial);
        }
    }

    private void followOwner() {
        String launched = LaunchIds.settingsOf(run.launchId());
        String launchedBefore = LaunchIds.settingsOf(history.launchId);
        boolean changed = launched != null && launchedBefore != null && !launched.equals(launchedBefore);
        history.launchId = run.launchId() == null ? history.launchId : run.launchId();
        if (run.settings() != null) {
            Map<String, String> own = new TreeMap<>(run.settings());
            // Where one of ours was in force, the owner's is hidden.
            for (String key : run.applied().keySet()) {
                if (!run.overruled().contains(key) || run.inSession().contains(key)) {
                    own.compute(key, (same, ours) -> history.own().get(key));
                }
            }
            changed |= history.own != null && !history.own.equals(own);
            history.own = own;
        }
        if (changed) {
            history.startAgain(now, "The job's own settings changed.");
        }
    }

    /** Ends a step that the operator no longer allows, that could change a result, or that had no effect. */
    private void confirm(Step step) {
        List<String> overruled =
                run.overruled().stream().filter(step.settings()::containsKey).toList();
        if (!bounds.admit(step.settings())) {
            trials.end(step, Step.Verdict.WITHDRAWN, "It is outside the service's bounds.");
        } else if (history.mayChangeResults(step.settings())) {
            trials.end(step, Step.Verdict.WITHDRAWN, "The job's results depend on how its rows are partitioned.");
        } else if (!overruled.isEmpty()) {
            history.bar(step, 1);
            overruled.forEach(key -> history.failedCures.put(key, 0.0));
            trials.end(
                    step,
                    Step.Verdict.OVERRULED,
                    "The job's code sets " + String.join(" and ", overruled) + ", so change it there.");
        }
    }

    private void succeeded(@Nullable Step trial) {
        history.refusals = 0;
        history.uncured = 0;
        Sample sample = run.sample();
        if (run.whole() && run.applied().isEmpty()) {
            TuningHistory.append(history.original, sample.figuresOnly(), Trials.MAX_SAMPLES);
        } else if (run.whole() && run.overruled().isEmpty()) {
            Difference.of(List.of(sample), history.original, Sample::coreMs, 0)
                    .ifPresent(cores -> save(Math.round(sample.coreMs() * Math.expm1(-cores.log()))));
        }
        if (run.wrong()
                && rollBackAll(
                        step -> Knob.moveRows(step.settings()), "A result differed from that of an earlier run.")) {
            return;
        } else if (trial != null) {
            trials.tried(trial, run);
        } else if (run.whole() && run.applied().equals(history.kept())) {
            trials.settled(sample);
        }
        if (!run.whole()) {
            return;
        }
        TuningHistory.append(history.recent, sample, RECENT_RUNS);
        if (run.applied().equals(history.kept())) {
            history.cleanRuns = run.clean() ? history.cleanRuns + 1 : 0;
            if (proposals.isOfLargeRun()
                    && history.trial()
                            .filter(step -> step.verdict() == Step.Verdict.ON_TRIAL)
                            .isEmpty()) {
                withdrawTrial("");
                proposals.improvement().ifPresent(history::propose);
            }
        }
    }

    private void failed(@Nullable Step trial, boolean repeated) {
        FailureCause cause = FailureCause.named(run.cause());
        if (BLAMELESS.contains(cause)) {
            return;
        }
        history.cleanRuns = 0;
        String why = "A run failed: " + cause.summary;
        boolean refused = cause == FailureCause.NEVER_STARTED || cause == FailureCause.IMPOSSIBLE_REQUEST;
        boolean curable = !refused && (cause.retry == FailureCause.Retry.CHANGE || cause.isSymptom());
        history.refusals = !refused ? 0 : history.refusals + (repeated ? 0 : 1);
        if (trial != null && trial.purpose() == Step.Purpose.CURE) {
            cureFailed(trial, why, refused, curable);
            return;
        } else if (trial != null) {
            save(-run.sample().coreMs());
            trials.rollBack(trial, why);
            history.blamedOnTrial = run.member().runId();
        } else {
            withdrawIfRefused();
        }
        // The settings before the trial have been enough for this much input.
        boolean trialsFault = run.member().runId().equals(history.blamedOnTrial)
                && history.baseline.stream()
                        .anyMatch(good ->
                                run.sample().isLike(good) || run.sample().growthOver(good) < 0);
        if (curable && !trialsFault) {
            loosen(why);
            proposeCure(repeated);
        }
    }

    private void proposeCure(boolean repeated) {
        history.uncured += repeated ? 0 : 1;
        if (history.uncured >= FAILURES_BEFORE_TRYING_AGAIN) {
            // A cure's run may have failed to start for another reason, and this job has nothing to lose.
            history.failedCures.values().removeIf(refused -> refused > 0);
        }
        proposals.cure().ifPresent(cure -> {
            withdrawTrial("A failure needed its cure first.");
            history.growths = 1;
            history.uncured = 0;
            history.propose(cure);
        });
    }

    /** The cluster may have shrunk since a larger size was kept. */
    private void withdrawIfRefused() {
        if (history.refusals >= 2 && !run.applied().isEmpty()) {
            history.startAgain(now, "Two runs in a row did not start.");
        }
    }

    private void cureFailed(Step trial, String why, boolean refused, boolean curable) {
        Optional<Step> larger = curable && history.growths < MAX_GROWTHS ? proposals.cure() : Optional.empty();
        boolean stillShort = curable
                && run.advice().stream()
                        .anyMatch(advice -> advice.curesFailure() != null
                                && trial.settings().containsKey(advice.property()));
        if (larger.isPresent()) {
            history.judge(trial, Step.Verdict.ROLLED_BACK, now, why + " It was not enough.");
            history.growths++;
            history.propose(larger.get());
        } else if (refused || stillShort || FailureCause.named(run.cause()) == FailureCause.EXECUTORS_CANNOT_START) {
            trials.rollBack(trial, why);
            // Where the largest did not help, nor will those before it.
            trial.settings().keySet().stream()
                    .filter(key -> stillShort)
                    .forEach(key -> history.failedCures.put(key, 0.0));
        } else {
            history.trialRuns++;
            trials.undecided(trial, why);
        }
    }

    private void loosen(String why) {
        rollBackAll(step -> step.verdict() == Step.Verdict.KEPT && TIGHTENING_RULES.contains(step.rule()), why);
    }

    /** Rolls back those of the steps that this run had, and says whether there were any. */
    private boolean rollBackAll(Predicate<Step> suspect, String why) {
        List<Step> suspects = history.steps.stream()
                .filter(step -> step.stands() && suspect.test(step))
                .filter(step -> step.settings().keySet().stream().anyMatch(run.applied()::containsKey))
                .toList();
        // The latest goes first, since the end of a kept step withdraws the trial on top of it.
        for (int index = suspects.size() - 1; index >= 0; index--) {
            if (history.steps.contains(suspects.get(index))) {
                trials.rollBack(suspects.get(index), why);
            }
        }
        return !suspects.isEmpty();
    }

    /** A scheduler kills a run that never gets its executors, or that overruns. */
    private void killed(@Nullable Step trial) {
        long longestMs =
                history.baseline.stream().mapToLong(Sample::durationMs).max().orElse(Long.MAX_VALUE);
        // A person who stops a run at once says nothing of its settings.
        if (run.sample().durationMs() <= (run.worked() ? 1.5 * longestMs : MAX_START_MS)) {
            return;
        }
        String why = run.worked()
                ? "A run took far longer, and was killed."
                : "A run was killed before it had done any work.";
        if (trial != null) {
            trials.rollBack(trial, why);
        } else if (run.worked()) {
            loosen(why);
        } else {
            history.refusals++;
            withdrawIfRefused();
        }
    }

    private void withdrawTrial(String why) {
        history.trial().ifPresent(trial -> history.judge(trial, Step.Verdict.WITHDRAWN, now, why));
    }

    private void save(long coreMs) {
        int today = HeldByDay.dayOf(now);
        history.savedCoreMs.merge(today, coreMs, Long::sum);
        history.savedCoreMs.keySet().removeIf(day -> day < today - HeldByDay.MAX_DAYS);
    }
}
