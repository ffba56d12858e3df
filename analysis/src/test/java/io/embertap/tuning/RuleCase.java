package io.embertap.tuning;

import io.embertap.testing.ScriptedRun;
import java.util.List;

/**
 * A run, and what one rule must say of it.
 *
 * @param expected {@code property=value} and finding types, or nothing where the rule must stay silent
 */
record RuleCase(String rule, String name, ScriptedRun run, List<String> expected) {
    static RuleCase says(String rule, String name, ScriptedRun run, String... expected) {
        return new RuleCase(rule, name, run, List.of(expected));
    }

    static RuleCase silent(String rule, String name, ScriptedRun run) {
        return says(rule, name, run);
    }

    static ScriptedRun run(String... settings) {
        return new ScriptedRun().set(settings);
    }

    @Override
    public String toString() {
        return rule + (expected.isEmpty() ? " is silent: " : ": ") + name;
    }
}
