package io.embertap.view.page;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.finding.Words;
import io.embertap.profile.Flames;
import io.embertap.protocol.text.Scrubber;
import io.embertap.view.SafeText;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The flame graphs that an app's page offers. Its script fetches and draws the chosen one. */
public final class FlameList {
    private FlameList() {}

    /** One graph, with the text that stands for it in the list. */
    public record Choice(String name, String label, long samples) {}

    public static List<Choice> of(JsonNode app) {
        Map<String, String> stageNames = new HashMap<>();
        app.path("stages")
                .forEach(stage -> stageNames.put(
                        stage.path("stageId").asText(), stage.path("name").asText()));
        return app.path("flames")
                .valueStream()
                .map(graph -> {
                    String name = graph.path("name").asText();
                    String stageName = stageNames.getOrDefault(name, "");
                    long samples = graph.path("samples").asLong();
                    String title = name.equals(Flames.DRIVER)
                            ? "Driver"
                            : "Stage " + name + (stageName.isEmpty() ? "" : ": " + SafeText.line(stageName));
                    return new Choice(
                            name, Scrubber.clip(title, 80) + " (" + Words.count(samples, "sample") + ")", samples);
                })
                .toList();
    }
}
