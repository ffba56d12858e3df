package io.embertap.finding;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Runs rules so that one that throws costs only its own verdicts, and the findings that it had raised go on. */
public final class RuleFaults {
    private final List<RuntimeException> faults = new ArrayList<>();
    private final Set<String> unjudged = new HashSet<>();

    /** The types are those of the findings that the rule decides. */
    public void guard(Runnable rule, String... types) {
        try {
            rule.run();
        } catch (RuntimeException fault) {
            faults.add(fault);
            unjudged.addAll(List.of(types));
        }
    }

    public boolean leftUnjudged(Finding finding) {
        return unjudged.contains(finding.type());
    }

    public List<RuntimeException> all() {
        return List.copyOf(faults);
    }
}
