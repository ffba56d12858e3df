package io.embertap.tuning.loop;

import static java.util.Objects.requireNonNullElse;

import io.embertap.finding.Recommendation;
import io.embertap.tuning.rule.Footprint;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Picks from a run's advice what may be applied unread. */
record Proposals(TuningHistory history, Bounds bounds, Observation run, long now) {
    static final int CLEAN_RUNS_BEFORE_SHRINKING = 3;
    private static final int MAX_KEPT_STEPS = 20;
    private static final double LEAST_SHARE_OF_HEAP = 0.75;

    /** A heap that is taken away cannot be had back in mid-run, so it stays large enough for so many times the input. */
    private static final int GROWTH = 10;

    private static final Set<String> SHRINKING_RULES = Set.of("unused_heap", "idle_cores");

    /** All the cures together, on top of one that is being tried. Empty if none goes further than that and the kept steps. */
    Optional<Step> cure() {
        Map<String, String> planned = history.with(Step.settingsOf(
                history.steps,
                step -> step.verdict() == Step.Verdict.KEPT || (step.stands() && step.purpose() == Step.Purpose.CURE)));
        Map<String, String> settings = new TreeMap<>();
        List<Recommendation> reasons = new ArrayList<>();
        for (List<Recommendation> group : groups()) {
            Map<String, String> values = bounded(settingsOf(group), true);
            if (group.get(0).curesFailure() != null
                    && knobs(values).allMatch(knob -> isUntriedCure(knob, knob.in(values), knob.in(planned)))
                    && knobs(values).anyMatch(knob -> goesFurther(knob, knob.in(values), knob.in(planned)))) {
                settings.putAll(values);
                reasons.add(group.get(0));
            }
        }
        if (settings.isEmpty()) {
            return Optional.empty();
        }
        history.trial()
                .filter(trial -> trial.purpose() == Step.Purpose.CURE)
                .ifPresent(trial -> trial.settings().forEach(settings::putIfAbsent));
        String reason = reasons.stream().map(Recommendation::reason).collect(Collectors.joining(" "));
        return Optional.of(step(Step.Purpose.CURE, reasons.get(0).rule(), reason, settings));
    }

    /** The advice with the most at stake. One change at a time shows which of them helped. */
    Optional<Step> improvement() {
        if (history.steps.stream().filter(Step::stands).count() >= MAX_KEPT_STEPS) {
            return Optional.empty();
        }
        Map<String, String> current = history.with(history.kept());
        for (List<Recommendation> group : groups()) {
            Recommendation first = group.get(0);
            boolean shrinks = SHRINKING_RULES.contains(first.rule());
            Map<String, String> values =
                    bounded(shrinks ? shrunk(settingsOf(group), current) : settingsOf(group), group.size() == 1);
            if (knobs(values).anyMatch(knob -> knob.in(values) != knob.in(current))
                    && knobs(values).noneMatch(knob -> history.isBarred(knob, knob.in(values) - knob.in(current)))) {
                return Optional.of(
                        step(shrinks ? Step.Purpose.SHRINK : Step.Purpose.SPEED, first.rule(), first.reason(), values));
            }
        }
        return Optional.empty();
    }

    /** Advice that was fitted to a small run must not be given to the large ones. */
    boolean isOfLargeRun() {
        return history.recent.stream()
                .allMatch(other -> run.sample().isLike(other) || run.sample().growthOver(other) > 0);
    }

    private Collection<List<Recommendation>> groups() {
        // Settings that work together share their rule and the start of their reason.
        return run.advice().stream()
                .collect(Collectors.groupingBy(
                        advice -> advice.rule() + advice.reason().replaceFirst("\\. .*", "."),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values();
    }

    /** What the latest runs and the largest all agree on, one step at a time. Empty if they do not. */
    private Map<String, String> shrunk(Map<String, String> advised, Map<String, String> current) {
        List<Sample> recent = history.recent;
        if (history.cleanRuns < CLEAN_RUNS_BEFORE_SHRINKING) {
            return Map.of();
        }
        List<Sample> witnesses =
                new ArrayList<>(recent.subList(recent.size() - CLEAN_RUNS_BEFORE_SHRINKING, recent.size()));
        recent.stream()
                .reduce((largest, next) -> next.growthOver(largest) > -0.1 ? next : largest)
                .ifPresent(witnesses::add);
        if (!witnesses.stream().allMatch(sample -> sample.advised().keySet().containsAll(advised.keySet()))) {
            return Map.of();
        }
        Map<String, String> values = new TreeMap<>(advised);
        for (Knob knob : knobs(advised).toList()) {
            double value = witnesses.stream()
                    .mapToDouble(sample -> knob.in(sample.advised()))
                    .max()
                    .orElseThrow();
            if (knob.kind == Knob.Kind.HEAP) {
                long peak = recent.stream()
                        .mapToLong(sample -> sample.heapPeaks().getOrDefault(knob.property, 0L))
                        .max()
                        .orElse(0);
                value = Footprint.round((long)
                        Math.max(Math.max(value, (double) GROWTH * peak), LEAST_SHARE_OF_HEAP * knob.in(current)));
                if (value >= knob.in(current)) {
                    return Map.of();
                }
            }
            values.put(knob.property, knob.format(value));
        }
        return values;
    }

    /** Empty unless all can be set. Cutting one of several short could spoil the rest, so only some may be cut. */
    private Map<String, String> bounded(Map<String, String> advised, boolean mayCut) {
        Map<String, String> inForce = requireNonNullElse(run.settings(), history.own());
        Map<String, String> tuned = new TreeMap<>(history.kept());
        tuned.putAll(advised);
        Map<String, String> values = new TreeMap<>();
        for (Knob knob : knobs(advised).toList()) {
            double wanted = knob.in(advised);
            double value = mayCut ? bounds.range(knob, history.own(), tuned).nearest(wanted) : wanted;
            boolean sameWay = Math.signum(value - knob.in(inForce)) == Math.signum(wanted - knob.in(inForce));
            if (sameWay && !run.inSession().contains(knob.property)) {
                values.put(knob.property, knob.format(value));
            }
        }
        tuned.putAll(values);
        return values.size() == advised.size()
                        && !history.mayChangeResults(values)
                        && bounds.admit(tuned, history.own())
                ? values
                : Map.of();
    }

    private boolean isUntriedCure(Knob knob, double value, double planned) {
        Double failed = history.failedCures.get(knob.property);
        return failed == null || (value < failed && value >= planned);
    }

    /** A cure gives more of something, unless it is a threshold for broadcasts. */
    private static boolean goesFurther(Knob knob, double value, double planned) {
        return (knob == Knob.BROADCAST || knob == Knob.ADAPTIVE_BROADCAST) ? value < planned : value > planned;
    }

    private Step step(Step.Purpose purpose, String rule, String reason, Map<String, String> settings) {
        Map<String, String> from = history.with(history.kept());
        from.keySet().retainAll(settings.keySet());
        return new Step(purpose, rule, reason, settings, from, Step.Verdict.PROPOSED, now, null);
    }

    private static Map<String, String> settingsOf(List<Recommendation> group) {
        Map<String, String> settings = new TreeMap<>();
        group.forEach(advice -> settings.put(advice.property(), advice.recommended()));
        return settings;
    }

    private static Stream<Knob> knobs(Map<String, String> settings) {
        return settings.keySet().stream().flatMap(key -> Knob.of(key).stream());
    }
}
