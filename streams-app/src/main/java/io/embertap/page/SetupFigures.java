package io.embertap.page;

import io.embertap.api.Setup;
import io.embertap.driver.app.CheckStates;
import io.embertap.finding.Words;
import java.util.List;

/** What an app's page says of the parts of Embertap that run in it. */
public final class SetupFigures {
    private SetupFigures() {}

    public static List<Stat> of(Setup setup) {
        return setup.parts().stream().map(part -> of(part, setup.executors())).toList();
    }

    private static Stat of(Setup.Part part, long all) {
        String name = PageFormat.title(part.name());
        String state = part.state();
        if (!state.equals(CheckStates.ON)) {
            return new Stat(name, "Off", state.equals(CheckStates.OFF) ? "" : state.replace('_', ' '));
        } else if (part.executors() == null) {
            return new Stat(name, "On", "in the driver");
        }
        long started = part.executors();
        // An executor's greeting can overtake Spark's own news of it.
        return new Stat(
                name,
                "On",
                started + " of " + Words.count(Math.max(all, started), "executor"),
                started < all ? "flagged" : "");
    }
}
