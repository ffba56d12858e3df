package io.embertap.page;

import io.embertap.api.AppDetail;
import io.embertap.api.FlameDetail;
import io.embertap.finding.Words;
import io.embertap.profile.Flames;
import io.embertap.protocol.Strings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The flame graphs that an app's page offers. Its script fetches and draws the chosen one. */
public final class FlameList {
    private FlameList() {}

    /** One graph, with the text that stands for it in the list. */
    public record Choice(String name, String label, long samples) {}

    public static List<Choice> of(AppDetail app) {
        Map<String, String> stageNames = new HashMap<>();
        app.stages()
                .forEach(stage -> stageNames.put(String.valueOf(stage.stageId()), SafeText.line(stage.name(), 200)));
        return app.flames().stream()
                .map(graph -> choice(graph, stageNames.getOrDefault(graph.name(), "")))
                .toList();
    }

    private static Choice choice(FlameDetail graph, String stageName) {
        String title = graph.name().equals(Flames.DRIVER)
                ? "Driver"
                : "Stage " + graph.name() + (stageName.isEmpty() ? "" : ": " + stageName);
        return new Choice(
                graph.name(),
                Strings.clip(title, 80) + " (" + Words.count(graph.samples(), "sample") + ")",
                graph.samples());
    }
}
