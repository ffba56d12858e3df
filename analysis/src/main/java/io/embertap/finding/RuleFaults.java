package io.embertap.finding;

import io.embertap.driver.app.FindingType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** Runs rules so that one that throws costs only its own verdicts, and the findings that it had raised go on. */
public final class RuleFaults {
    private final List<RuntimeException> faults = new ArrayList<>();
    private final Set<FindingType> unjudged = EnumSet.noneOf(FindingType.class);

    /** The types are those of the findings that the rule decides. */
    public void guard(Runnable rule, FindingType... types) {
        try {
            rule.run();
        } catch (RuntimeException fault) {
            faults.add(fault);
            unjudged.addAll(List.of(types));
        }
    }

    public boolean leftUnjudged(Finding finding) {
        return unjudged.stream().anyMatch(finding::is);
    }

    public List<RuntimeException> all() {
        return List.copyOf(faults);
    }
}
