package io.embertap.tuning.loop;

import static io.embertap.driver.config.Sizes.MIB;
import static io.embertap.protocol.TaskColumn.INPUT_BYTES;
import static io.embertap.protocol.TaskColumn.INPUT_RECORDS;
import static java.util.Objects.requireNonNullElse;

import io.embertap.driver.app.Workloads;
import io.embertap.driver.cause.FailureCause;
import io.embertap.failure.Ending;
import io.embertap.failure.Failure;
import io.embertap.failure.RootCauses;
import io.embertap.finding.AffectedApp;
import io.embertap.finding.Recommendation;
import io.embertap.profile.Held;
import io.embertap.profile.Profile;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.Environment;
import io.embertap.protocol.RunOutcome;
import io.embertap.tuning.rule.Footprint;
import io.embertap.tuning.rule.Keys;
import io.embertap.tuning.rule.TunedRun;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the loop learns from one run that is over.
 *
 * @param applied the settings that the loop gave it
 * @param settings those that size it, as they were in force
 * @param inSession the properties that its queries set for themselves
 * @param cause the id of what it failed of
 * @param whole whether it is a measure of its workload: a batch job of which nothing is missing
 * @param clean whether no job failed and no memory ran out
 * @param wrong whether a result differed from that of an earlier run
 * @param worked whether any task succeeded
 * @param partitionSensitive whether a result changes with the way that its rows are partitioned
 */
public record Observation(
        AffectedApp member,
        String workload,
        @Nullable String launchId,
        Map<String, String> applied,
        @Nullable Map<String, String> settings,
        Set<String> inSession,
        RunOutcome outcome,
        @Nullable String cause,
        boolean whole,
        boolean clean,
        boolean wrong,
        boolean worked,
        boolean partitionSensitive,
        Sample sample,
        List<Recommendation> advice) {

    /** Empty for a run that says nothing of a workload's next one. */
    public static Optional<Observation> of(Profile profile, Ending ending, List<Recommendation> advice) {
        RunProfile run = profile.run();
        RunOutcome outcome = ending.outcome();
        if (outcome == null
                || outcome == RunOutcome.UNKNOWN
                || run.replayed
                || Workloads.isAnonymous(run.app.workload)) {
            return Optional.empty();
        }
        Environment environment = profile.environment();
        // A program that never had a context goes by another name than its workload, unless tuning supplied that.
        if (environment == null && run.app.tuning == null) {
            return Optional.empty();
        }
        TunedRun tuned = environment == null ? null : new TunedRun(profile, environment);
        Failure caught = outcome == RunOutcome.SUCCEEDED ? caught(profile, ending, advice) : null;
        Failure failure = caught == null ? new RootCauses(profile).fatal(ending) : caught;
        List<Recommendation> usable = advice.stream()
                .map(each -> new Recommendation(
                        each.property(),
                        null,
                        each.recommended(),
                        each.reason(),
                        Map.of(),
                        each.rule(),
                        null,
                        each.curesFailure()))
                .toList();
        Set<String> inSession = new TreeSet<>();
        profile.heaviestStages()
                .forEach(stage ->
                        inSession.addAll(Knob.sizing(stage.sessionSettings).keySet()));
        return Optional.of(new Observation(
                AffectedApp.of(run.key, run.app),
                run.app.workload,
                run.app.launchId,
                Knob.sizing(requireNonNullElse(run.app.tuning, Map.of())),
                tuned == null ? null : Knob.sizing(tuned.inForce),
                inSession,
                caught == null ? outcome : RunOutcome.FAILED,
                failure == null ? null : failure.cause(),
                run.losses.none() && run.streamEvents == 0 && run.jobs.succeeded > 0,
                run.jobs.failed == 0 && tuned != null && tuned.faults.none(),
                profile.resultChecks().mismatched > 0,
                run.totals.succeeded > 0,
                run.partitionSensitive,
                sampleOf(run, tuned, usable),
                usable));
    }

    public String workloadKey() {
        return member.workloadKey(workload);
    }

    /** The applied properties that the app's own code overruled. */
    Set<String> overruled() {
        Map<String, String> inForce = requireNonNullElse(settings, applied);
        return applied.keySet().stream()
                .filter(key -> inSession.contains(key)
                        || Knob.of(key)
                                .filter(knob -> knob.in(inForce) != knob.in(applied))
                                .isPresent())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** A program that catches the failure of its work still needs the cure, and the time that it took is no measure. */
    private static @Nullable Failure caught(Profile profile, Ending ending, List<Recommendation> advice) {
        if (advice.stream().allMatch(each -> each.curesFailure() == null)) {
            return null;
        }
        return new RootCauses(profile)
                .others(ending).stream()
                        .filter(failure -> failure.retry() == FailureCause.Retry.CHANGE)
                        .findFirst()
                        .orElse(null);
    }

    private static Sample sampleOf(RunProfile run, @Nullable TunedRun tuned, List<Recommendation> advice) {
        Held held = requireNonNullElse(run.held, new Held());
        Map<String, String> advised = new TreeMap<>();
        advice.forEach(each -> advised.put(each.property(), each.recommended()));
        return new Sample(
                run.totals.get(INPUT_BYTES),
                run.totals.get(INPUT_RECORDS),
                requireNonNullElse(run.endTime, run.appTime) - run.key.startTime,
                held.coreMs,
                Math.round(held.executorMs / 1e3 * run.executorMemoryBytes / MIB),
                tuned == null
                        ? Map.of()
                        : new TreeMap<>(Map.of(
                                Keys.EXECUTOR_MEMORY, tuned.executorPeak(Footprint.HEAP_PEAK),
                                Keys.DRIVER_MEMORY, tuned.driverPeak(Footprint.HEAP_PEAK))),
                Knob.sizing(advised));
    }
}
