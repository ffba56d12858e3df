package io.embertap.compare;

import static java.util.Objects.requireNonNull;

import io.embertap.api.AppDetail;
import io.embertap.api.AppSummary;
import io.embertap.finding.Words;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.RunOutcome;
import io.embertap.protocol.Strings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The few sentences that lead a comparison. */
record Answer(AppDetail a, AppDetail b) {
    private static final long MIN_DIFFERENCE_MS = 1000;

    String inWords(List<QueryDifference> queries, List<StageDifference> stages, List<RunComparison.Change> changes) {
        long differenceMs = b.durationMs() - a.durationMs();
        List<String> sentences = new ArrayList<>();
        if (Math.abs(differenceMs) < Math.max(MIN_DIFFERENCE_MS, a.durationMs() / 10)) {
            sentences.add("B took about as long as A: " + Words.duration(b.durationMs()) + " against "
                    + Words.duration(a.durationMs()) + ".");
        } else {
            sentences.add("B took " + Words.duration(b.durationMs()) + ", which is "
                    + Words.duration(Math.abs(differenceMs)) + (differenceMs > 0 ? " longer" : " less") + " than A.");
            query(queries, differenceMs).or(() -> stage(stages, differenceMs)).ifPresent(sentences::add);
        }
        doubt("A", a.summary()).ifPresent(sentences::add);
        doubt("B", b.summary()).ifPresent(sentences::add);
        List<String> changed = changes.stream()
                .filter(RunComparison.Change::changed)
                .map(RunComparison.Change::summary)
                .toList();
        sentences.addAll(
                changed.isEmpty()
                        ? List.of("Input, plan, settings, resources and waiting are as they were.")
                        : changed);
        return String.join(" ", sentences);
    }

    /** The query that moved most in the run's own direction, if it explains a fifth of that. */
    private static Optional<String> query(List<QueryDifference> queries, long differenceMs) {
        return queries.stream()
                .filter(query -> (double) query.differenceMs() / differenceMs >= 0.2)
                .findFirst()
                .map(query -> (query.b() == null
                                ? "A's query " + requireNonNull(query.a()).sqlId()
                                : "Query " + query.b().sqlId())
                        + " (" + Strings.clip(query.title().replaceAll("\\s+", " "), 60) + ") accounts for "
                        + (Math.abs(query.differenceMs()) >= Math.abs(differenceMs)
                                ? "all"
                                : Words.duration(Math.abs(query.differenceMs())))
                        + " of that"
                        + (query.operator() == null
                                ? "."
                                : ": " + query.operator().inWords() + "."));
    }

    private Optional<String> stage(List<StageDifference> stages, long differenceMs) {
        long coreMs = differenceMs * Math.max(1, b.summary().peakCores());
        return stages.stream()
                .filter(stage -> (double) stage.differenceMs() / coreMs >= 0.05)
                .findFirst()
                .map(stage -> (stage.b() == null
                                ? "A's stage " + requireNonNull(stage.a()).stageId()
                                : "Stage " + stage.b().stageId())
                        + " differs most, by " + Words.duration(Math.abs(stage.differenceMs())) + " of task time.");
    }

    private static Optional<String> doubt(String name, AppSummary run) {
        if (run.state() == RunProfile.State.RUNNING) {
            return Optional.of(name + " is still running.");
        } else if (run.outcome() == RunOutcome.FAILED || run.outcome() == RunOutcome.KILLED) {
            return Optional.of(name + (run.outcome() == RunOutcome.FAILED ? " failed." : " was killed."));
        }
        return run.complete() ? Optional.empty() : Optional.of("Some of " + name + "'s events are missing.");
    }
}
