package io.embertap.tuning.history;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The latest runs of one workload, oldest first. */
public final class WorkloadHistory {
    private static final int KEPT = 10;

    public List<RunCosts> runs = new ArrayList<>();
    public long lastSeenAt;

    /** By run id, for drivers whose clock is ahead. Left as the newest, one would keep all others unjudged. */
    private Map<String, Long> correctedStarts = new TreeMap<>();

    /**
     * Adds a run that arrived at {@link #lastSeenAt}, and returns those that began before it. A run that comes again
     * replaces itself.
     */
    public List<RunCosts> add(RunCosts run) {
        String runId = run.member().runId();
        runs.removeIf(known -> known.member().runId().equals(runId));
        long latestPossibleStart = lastSeenAt - run.durationMs();
        if (run.startTime() > latestPossibleStart) {
            correctedStarts.putIfAbsent(runId, latestPossibleStart);
        }
        List<RunCosts> earlier =
                runs.stream().filter(known -> startOf(known) < startOf(run)).toList();
        runs.add(earlier.size(), run);
        if (runs.size() > KEPT) {
            correctedStarts.remove(runs.remove(0).member().runId());
        }
        return earlier;
    }

    private long startOf(RunCosts run) {
        return correctedStarts.getOrDefault(run.member().runId(), run.startTime());
    }
}
