package io.embertap.tuning.history;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The latest runs of one workload, oldest first. */
public final class WorkloadHistory {
    private static final int KEPT = 10;

    public List<RunCosts> runs = new ArrayList<>();
    public long lastSeenAt;

    /** When a run was last found to be slower or costlier than usual, and the ids of all such runs. */
    public long regressedAt;

    private Set<String> regressed = new TreeSet<>();

    /** The same for runs whose output collapsed. */
    public long collapsedAt;

    private Set<String> collapsed = new TreeSet<>();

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
            String oldest = runs.remove(0).member().runId();
            correctedStarts.remove(oldest);
            regressed.remove(oldest);
            collapsed.remove(oldest);
        }
        return earlier;
    }

    public void regressed(RunCosts run, long now) {
        regressed.add(run.member().runId());
        regressedAt = now;
    }

    public void collapsed(RunCosts run, long now) {
        collapsed.add(run.member().runId());
        collapsedAt = now;
    }

    public boolean hasCollapsed(RunCosts run) {
        return collapsed.contains(run.member().runId());
    }

    /** Those of the earlier runs that have been slow since the last usual one. */
    public List<RunCosts> slowStreak(List<RunCosts> earlier) {
        return streak(earlier, regressed);
    }

    public List<RunCosts> collapsedStreak(List<RunCosts> earlier) {
        return streak(earlier, collapsed);
    }

    private static List<RunCosts> streak(List<RunCosts> earlier, Set<String> marked) {
        int from = earlier.size();
        while (from > 0 && marked.contains(earlier.get(from - 1).member().runId())) {
            from--;
        }
        return earlier.subList(from, earlier.size());
    }

    private long startOf(RunCosts run) {
        return correctedStarts.getOrDefault(run.member().runId(), run.startTime());
    }
}
