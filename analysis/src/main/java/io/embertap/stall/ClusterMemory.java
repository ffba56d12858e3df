package io.embertap.stall;

import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What the rules carry from one judgement of a cluster to the next. It is stored. All values are the broker's times. */
public final class ClusterMemory {
    /** When each run last stopped being part of a deadlock. */
    public Map<String, Long> leftDeadlockAt = new TreeMap<>();

    /** By run id, when a starved app was last known to be only waiting its turn. */
    final Map<String, Long> queuedAt = new TreeMap<>();

    /** Since which snapshot each app has had no executor. */
    Map<String, Long> withoutExecutorSince = new TreeMap<>();

    /** In which snapshot each starved app last had an executor that had a place and yet never came. */
    Map<String, Long> startingAt = new TreeMap<>();

    /** Since which snapshot each app has been deadlocked. */
    Map<String, Long> deadlockedSince = new TreeMap<>();

    /** Since which snapshot something other than its turn has kept each app's driver from starting. */
    Map<String, Long> unstartedSince = new TreeMap<>();

    /** The lost runs that fell silent together with others, and when. */
    Map<String, Long> cutOff = new TreeMap<>();

    /** Those of them that stayed away when the route came back. They have no part in a later silence. */
    Set<String> leftBehind = new TreeSet<>();

    /** Starts the clock of each id that is new, and forgets those that are absent. */
    static void track(Map<String, Long> since, Set<String> ids, long now) {
        since.keySet().retainAll(ids);
        ids.forEach(id -> since.putIfAbsent(id, now));
    }
}
