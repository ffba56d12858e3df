package io.embertap.profile;

import io.embertap.protocol.ResultGap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The outcome of comparing a run's query results. */
public final class ResultChecks {
    public long verified;
    public long mismatched;

    /** Queries that could not be compared, by reason. */
    public Map<String, Long> unchecked = new TreeMap<>();

    /** The latest divergences. */
    public List<Held> divergences = new ArrayList<>();

    /** Returns the reason that it was counted under. */
    public String skip(String reason) {
        String known = ResultGap.ALL.contains(reason) ? reason : ResultGap.UNSUPPORTED;
        unchecked.merge(known, 1L, Long::sum);
        return known;
    }

    /** A divergence, and how long it fires. */
    public record Held(Divergence divergence, FiringDeadline hold) {}
}
