package io.embertap.listener.threads;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Finds the threads that wait for each other's locks for good. The JVM also counts waits with a time-out, which end by
 * themselves. A real cycle is the same at two looks.
 */
final class Deadlocks {
    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();

    /** By thread id, how often each that the JVM named at the last look had waited by then. */
    private Map<Long, Long> suspects = Collections.emptyMap();

    /** Returns the threads' ids. */
    Set<Long> look() {
        long[] ids = threads.findDeadlockedThreads();
        Map<Long, Long> before = suspects;
        Map<Long, Long> owners = new HashMap<>();
        suspects = new HashMap<>();
        for (ThreadInfo info : ids == null ? new ThreadInfo[0] : threads.getThreadInfo(ids)) {
            if (info != null && info.getThreadState() != Thread.State.TIMED_WAITING) {
                Long waits = info.getBlockedCount() + info.getWaitedCount();
                suspects.put(info.getThreadId(), waits);
                if (waits.equals(before.get(info.getThreadId()))) {
                    owners.put(info.getThreadId(), info.getLockOwnerId());
                }
            }
        }
        // A thread that waits for one which can go on will go on too.
        for (int size = -1; size != owners.size(); ) {
            size = owners.size();
            owners.values().retainAll(new HashSet<>(owners.keySet()));
        }
        return owners.keySet();
    }
}
