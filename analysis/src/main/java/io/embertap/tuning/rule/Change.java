package io.embertap.tuning.rule;

import static io.embertap.protocol.TaskColumn.OUTPUT_RECORDS;

import io.embertap.driver.config.Sizes;
import io.embertap.finding.Evidence;
import java.util.LinkedHashMap;
import java.util.Map;

/** Settings that work together, with why they are advised and what they would save. */
public final class Change {
    final Map<String, String> values = new LinkedHashMap<>();
    final String reason;
    final Evidence evidence;
    Map<String, String> sessionSettings = Map.of();
    String sideEffect = "";
    boolean curesFailure;
    long savedMs;
    long savedCoreMs;

    public Change(String reason, Evidence evidence) {
        this.reason = reason;
        this.evidence = evidence;
    }

    public Change set(String property, Object value) {
        values.put(property, value.toString());
        return this;
    }

    public Change setSize(String property, long bytes) {
        return set(property, Sizes.format(bytes));
    }

    public Change setAll(Map<String, String> settings) {
        values.putAll(settings);
        return this;
    }

    /** Names the stage whose session may have values of its own. */
    public Change in(TunedStage stage) {
        return inSession(stage.stage.sessionSettings);
    }

    public Change inSession(Map<String, String> settings) {
        sessionSettings = settings;
        return this;
    }

    /** Says that a stage will have more tasks, each of which writes files of its own. */
    public Change dividing(TunedStage stage, long tasks) {
        sideEffect = stage.total(OUTPUT_RECORDS) > 0
                ? " That stage would write from about " + tasks + " tasks in place of " + stage.tasks
                        + ", and so make more and smaller files."
                : " The app's writes may make more and smaller files.";
        return this;
    }

    /** Ranks it above all that only saves time. */
    public Change curingFailure() {
        curesFailure = true;
        return this;
    }

    /** Run time, for all of which the app held its cores. */
    public Change saving(long millis) {
        savedMs = Math.max(0, millis);
        return this;
    }

    public Change savingCores(long coreMillis) {
        savedCoreMs = Math.max(0, coreMillis);
        return this;
    }
}
