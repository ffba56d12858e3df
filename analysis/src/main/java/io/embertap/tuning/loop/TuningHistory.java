package io.embertap.tuning.loop;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All that the loop remembers of one workload. */
public final class TuningHistory {
    private static final int MAX_ENDED_STEPS = 15;
    private static final double USUAL_NOISE = 0.07;

    /** As how many runs the usual noise counts, beside those of the workload. */
    private static final int USUAL_RUNS = 2;

    public long lastSeenAt;
    public @Nullable String launchId;

    /** Oldest first. Only the last can await its verdict. */
    public List<Step> steps = new ArrayList<>();

    /** By day since 1970. A change that cost more counts against it. */
    public Map<Integer, Long> savedCoreMs = new TreeMap<>();

    /** The runs that have been counted, each with how it ended. */
    List<String> counted = new ArrayList<>();

    /** The owner's settings, or null until a run has shown them. */
    @Nullable
    Map<String, String> own;

    /** Runs under the owner's settings, under those that were kept, and under the trial. */
    List<Sample> original = new ArrayList<>();

    List<Sample> baseline = new ArrayList<>();
    List<Sample> tried = new ArrayList<>();

    /** The baseline before the latest kept step, for as long as that is still watched. */
    List<Sample> former = new ArrayList<>();

    /** Under any settings. */
    List<Sample> recent = new ArrayList<>();

    /** The log of each run's time per byte, against the runs before it that had the same settings. */
    List<Double> deviations = new ArrayList<>();

    /** Properties, after the sign of the direction in which they are not to move again. */
    Set<String> barred = new TreeSet<>();

    /** By property, the least value that was of no use as a cure. */
    Map<String, Double> failedCures = new TreeMap<>();

    /** Whether a run has had a result that changes with the way that its rows are partitioned. */
    boolean partitionSensitive;

    /** The latest run whose failure ended a trial. It may be told of again. */
    @Nullable
    String blamedOnTrial;

    int cleanRuns;
    int refusals;

    /** Failures in a row that had no cure left to try. */
    int uncured;

    /** Runs under the trial, and the earlier cures that it grew from. */
    int trialRuns;

    int growths;

    public Map<String, String> own() {
        return requireNonNullElse(own, Map.of());
    }

    /** What the next run is to have. */
    Map<String, String> plan() {
        return Step.settingsOf(steps, Step::stands);
    }

    Map<String, String> kept() {
        return Step.settingsOf(steps, step -> step.verdict() == Step.Verdict.KEPT);
    }

    /** The owner's settings under some of ours. */
    Map<String, String> with(Map<String, String> tuned) {
        Map<String, String> all = new TreeMap<>(own());
        all.putAll(tuned);
        return all;
    }

    Optional<Step> trial() {
        return steps.stream().filter(Step::awaitsVerdict).findFirst();
    }

    boolean mayChangeResults(Map<String, String> settings) {
        return partitionSensitive && Knob.moveRows(settings);
    }

    double noise() {
        double squares = deviations.stream().mapToDouble(log -> log * log).sum();
        return Math.sqrt((squares + USUAL_RUNS * USUAL_NOISE * USUAL_NOISE) / (deviations.size() + USUAL_RUNS));
    }

    void propose(Step step) {
        steps.add(step);
        tried.clear();
        trialRuns = 0;
        List<Step> ended = steps.stream().filter(other -> !other.stands()).toList();
        ended.stream().limit(Math.max(0, ended.size() - MAX_ENDED_STEPS)).forEach(steps::remove);
    }

    /** A step that no run had leaves no trace when it is withdrawn. */
    void judge(Step step, Step.Verdict verdict, long now, @Nullable String detail) {
        if (step.verdict() == Step.Verdict.PROPOSED && verdict == Step.Verdict.WITHDRAWN) {
            steps.remove(step);
        } else {
            steps.set(steps.lastIndexOf(step), step.judged(verdict, now, detail));
        }
    }

    /** Bars the step's own moves if the sign is 1, and their reverse if it is -1. */
    void bar(Step step, int sign) {
        Map<String, String> before = with(step.from());
        step.settings().keySet().stream()
                .flatMap(key -> Knob.of(key).stream())
                .forEach(knob -> barred.add(move(knob, sign * (knob.in(step.settings()) - knob.in(before)))));
    }

    boolean isBarred(Knob knob, double change) {
        return change != 0 && barred.contains(move(knob, change));
    }

    /** Forgets what was learnt, and keeps the record of it. */
    void startAgain(long now, String why) {
        List.copyOf(steps).stream().filter(Step::stands).forEach(step -> judge(step, Step.Verdict.WITHDRAWN, now, why));
        Stream.of(original, baseline, tried, former, recent).forEach(List::clear);
        barred.clear();
        failedCures.clear();
        cleanRuns = 0;
    }

    static <T> void append(List<T> latest, T next, int most) {
        latest.add(next);
        latest.subList(0, Math.max(0, latest.size() - most)).clear();
    }

    private static String move(Knob knob, double change) {
        return (change > 0 ? "+" : "-") + knob.property;
    }
}
