package io.embertap.tuning.rule;

import static io.embertap.driver.config.Durations.HOUR_MS;
import static io.embertap.protocol.TaskColumn.OUTPUT_RECORDS;

import io.embertap.driver.app.FindingType;
import io.embertap.driver.config.SparkSettings;
import io.embertap.finding.AffectedApp;
import io.embertap.finding.Confidence;
import io.embertap.finding.Evidence;
import io.embertap.finding.Recommendation;
import io.embertap.finding.Severity;
import io.embertap.finding.Verdict;
import io.embertap.profile.RunProfile;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers what the rules say of one run. Each property gets one value, that of the first rule to name it. */
public final class Advice {

    private final TunedRun run;
    private final Map<String, String> advisedSettings;
    private final Set<String> settled = new HashSet<>();
    private final List<Ranked> recommendations = new ArrayList<>();
    private final Map<FindingType, Verdict> verdicts = new LinkedHashMap<>();
    private String rule = "";

    private record Ranked(Recommendation recommendation, long weight) {}

    public Advice(TunedRun run) {
        this.run = run;
        advisedSettings = new HashMap<>(run.inForce);
    }

    public void consult(String name, TuningRule next) {
        rule = name;
        next.judge(run, this);
    }

    /** The app's settings as they would be with the advice so far, on which later rules build. */
    public SparkSettings settings() {
        return new SparkSettings(advisedSettings);
    }

    public boolean names(String property) {
        return settled.contains(property);
    }

    /** Whether a property is still open to advice. */
    public boolean allows(String property) {
        return !names(property) && !forbidden(property);
    }

    /** Keeps later rules from changing a property. */
    public void hold(String property) {
        settled.add(property);
    }

    /** Returns false, and advises none of it, if it is empty or the platform forbids a part. */
    public boolean propose(Change change) {
        if (change.values.isEmpty() || change.values.keySet().stream().anyMatch(this::forbidden)) {
            return false;
        }
        long savedMs = Math.min(change.savedMs, run.durationMs());
        long coreMs = change.savedCoreMs + savedMs * run.profile.run().peakCores;
        Recommendation.Stake stake = coreMs == 0 ? null : new Recommendation.Stake(savedMs, coreHours(coreMs));
        change.values.forEach((property, value) -> {
            boolean inSession = change.sessionSettings.containsKey(property);
            String current = inSession ? change.sessionSettings.get(property) : run.settings.text(property);
            if (!value.equalsIgnoreCase(current) && settled.add(property)) {
                advisedSettings.put(property, value);
                String reason = change.reason
                        + (run.total(OUTPUT_RECORDS) > 0 ? change.sideEffect : "")
                        + noteOn(property, current, inSession);
                recommendations.add(new Ranked(
                        new Recommendation(
                                property,
                                current,
                                value,
                                reason,
                                change.evidence.build(),
                                rule,
                                stake,
                                change.curesFailure ? true : null),
                        change.curesFailure ? Long.MAX_VALUE : coreMs));
            }
        });
        return true;
    }

    /** Reports what no setting cures. Only the first of a type is kept, so rules look at the worst case first. */
    public void report(FindingType type, String summary, Evidence evidence, String remedy) {
        RunProfile app = run.profile.run();
        verdicts.putIfAbsent(
                type,
                new Verdict(
                        type,
                        Severity.INFO,
                        Confidence.CONFIRMED,
                        List.of(AffectedApp.of(app.key, app.app)),
                        summary,
                        evidence.build(),
                        remedy));
    }

    /** Cures of failures first, then by what is at stake, then in the order of the rules. */
    public List<Recommendation> recommendations() {
        return recommendations.stream()
                .sorted(Comparator.comparingLong(Ranked::weight).reversed())
                .map(Ranked::recommendation)
                .toList();
    }

    public List<Verdict> verdicts() {
        return List.copyOf(verdicts.values());
    }

    public static double coreHours(long coreMs) {
        return Math.round(10_000.0 * coreMs / HOUR_MS) / 10_000.0;
    }

    private String noteOn(String property, @Nullable String current, boolean inSession) {
        String note = "auto".equalsIgnoreCase(current) ? " A number ends the platform's own sizing of it." : "";
        String asked = run.environment.settings.get(property);
        if (inSession) {
            return note + " The app sets this in its session, so change it there.";
        }
        return asked == null || asked.equals(run.inForce.get(property))
                ? note
                : " The app asks for " + asked + " once its JVM has started, so give this to spark-submit.";
    }

    private boolean forbidden(String property) {
        return run.limits.forbids(property) || run.profile.cluster().fixed().contains(property);
    }
}
