package io.embertap.profile;

import io.embertap.protocol.MemoryFault;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The times that a run ran out of memory, by which memory it was. */
public final class MemoryFaults {
    private static final int MAX_IDS = 20;

    public Map<MemoryFault, Fault> byKind = new TreeMap<>();

    public Fault note(MemoryFault kind) {
        return byKind.computeIfAbsent(kind, first -> new Fault());
    }

    /** All that failed for want of one kind of memory. */
    public static final class Fault {
        public long tasks;
        public long executors;
        public Set<Integer> stageIds = new TreeSet<>();

        /** Of those stages and executors. Empty in format version 1. */
        public Set<Integer> resourceProfileIds = new TreeSet<>();

        public void addTask(int stageId, int resourceProfileId) {
            tasks++;
            keep(stageIds, stageId);
            keep(resourceProfileIds, resourceProfileId);
        }

        public void addExecutor(int resourceProfileId) {
            executors++;
            keep(resourceProfileIds, resourceProfileId);
        }

        public void add(Fault other) {
            tasks += other.tasks;
            executors += other.executors;
            other.stageIds.forEach(id -> keep(stageIds, id));
            other.resourceProfileIds.forEach(id -> keep(resourceProfileIds, id));
        }

        private static void keep(Set<Integer> ids, int id) {
            if (ids.size() < MAX_IDS) {
                ids.add(id);
            }
        }
    }
}
