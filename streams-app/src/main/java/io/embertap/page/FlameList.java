package io.embertap.page;

import static java.util.Objects.requireNonNullElse;

import io.embertap.api.AppDetail;
import io.embertap.api.FlameDetail;
import io.embertap.api.OperatorDetail;
import io.embertap.finding.Words;
import io.embertap.profile.Flames;
import io.embertap.protocol.Strings;
import java.util.List;
import java.util.stream.Collectors;

/** The flame graphs that an app's page offers. Its script fetches and draws the chosen one. */
public final class FlameList {
    private FlameList() {}

    /** One graph, with the text that stands for it in the list. */
    public record Choice(String name, String label, long samples, String note) {}

    public static List<Choice> of(AppDetail app) {
        return app.flames().stream()
                .map(graph -> choice(graph, stageName(app, graph), note(app, graph)))
                .toList();
    }

    private static String stageName(AppDetail app, FlameDetail graph) {
        return app.stages().stream()
                .filter(stage -> graph.name().equals(String.valueOf(stage.stageId())))
                .findFirst()
                .map(stage -> StageTables.about(app, stage))
                .orElse("");
    }

    private static Choice choice(FlameDetail graph, String stageName, String note) {
        String title = graph.name().equals(Flames.DRIVER)
                ? "Driver"
                : "Stage " + graph.name() + (stageName.isEmpty() ? "" : ": " + stageName);
        return new Choice(
                graph.name(),
                Strings.clip(title, 80) + " (" + Words.count(graph.samples(), "sample") + ")",
                graph.samples(),
                note);
    }

    /** The JVM's stacks cannot show what Python does, and would otherwise look like a slow network. */
    private static String note(AppDetail app, FlameDetail graph) {
        long waiting = requireNonNullElse(graph.pythonSamples(), 0L);
        if (4 * waiting < graph.samples() || waiting == 0) {
            return "";
        }
        String functions = app.sqlExecutions().stream()
                .flatMap(query -> requireNonNullElse(query.finalPlan(), List.<OperatorDetail>of()).stream())
                .filter(operator -> operator.functions() != null
                        && operator.stageIds().stream()
                                .anyMatch(id -> graph.name().equals(String.valueOf(id))))
                .map(OperatorDetail::subject)
                .distinct()
                .collect(Collectors.joining(", "));
        return "In " + Words.percent(waiting, graph.samples()) + " of these samples the task only waited for Python"
                + (functions.isEmpty() ? "" : ", which ran " + functions) + ". Python's own stacks are not sampled.";
    }
}
