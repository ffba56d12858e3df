package io.embertap.view.page;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.finding.Words;
import java.util.List;

/** What an app's page says of the parts of Embertap that run in it. */
public final class SetupFigures {
    private SetupFigures() {}

    public static List<Stat> of(JsonNode setup) {
        long all = setup.path("executors").asLong();
        return setup.path("parts").valueStream().map(part -> of(part, all)).toList();
    }

    private static Stat of(JsonNode part, long all) {
        String name = PageFormat.title(part.path("name").asText());
        String state = part.path("state").asText();
        if (!state.equals("on")) {
            return new Stat(name, "Off", state.equals("off") ? "" : state.replace('_', ' '));
        } else if (!part.has("executors")) {
            return new Stat(name, "On", "in the driver");
        }
        long started = part.path("executors").asLong();
        // An executor's greeting can overtake Spark's own news of it.
        return new Stat(
                name,
                "On",
                started + " of " + Words.count(Math.max(all, started), "executor"),
                started < all ? "flagged" : "");
    }
}
