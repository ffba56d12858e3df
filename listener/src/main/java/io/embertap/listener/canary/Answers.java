package io.embertap.listener.canary;

import io.embertap.protocol.CanaryFault;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Counts, by query, the answers that were given with no fault planted. */
final class Answers {
    private final Map<String, CanaryFault> byQuery = new LinkedHashMap<>();

    /** Returns whether the answer is right. */
    boolean note(String query, String expected, String actual) {
        CanaryFault tally = byQuery.computeIfAbsent(query, first -> new CanaryFault());
        tally.query = query;
        tally.runs++;
        boolean right = actual.equals(expected);
        if (!right && tally.wrongRuns++ == 0) {
            tally.expected = expected;
            tally.actual = actual;
        }
        return right;
    }

    int count() {
        return byQuery.values().stream().mapToInt(tally -> tally.runs).sum();
    }

    List<CanaryFault> faults() {
        return byQuery.values().stream().filter(tally -> tally.wrongRuns > 0).collect(Collectors.toList());
    }
}
