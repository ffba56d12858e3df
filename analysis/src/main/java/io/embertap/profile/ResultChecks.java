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

    public void skip(String reason) {
        unchecked.merge(ResultGap.ALL.contains(reason) ? reason : ResultGap.UNSUPPORTED, 1L, Long::sum);
    }

    /** A divergence, and how long it fires. */
    public record Held(Divergence divergence, FiringDeadline hold) {}
}
