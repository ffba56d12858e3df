package io.embertap.profile;

import io.embertap.protocol.MemoryFault;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The times that a run ran out of memory, by which memory it was. */
public final class MemoryFaults {
    private static final int MAX_STAGES = 20;

    public Map<MemoryFault, Fault> byKind = new TreeMap<>();

    public Fault note(MemoryFault kind) {
        return byKind.computeIfAbsent(kind, first -> new Fault());
    }

    /** The containers that were killed for their size, or else those that probably were. */
    public @Nullable Fault containerKill() {
        return byKind.getOrDefault(
                MemoryFault.CONTAINER, byKind.containsKey(MemoryFault.HEAP) ? null : byKind.get(MemoryFault.KILLED));
    }

    /** All that failed for want of one kind of memory. */
    public static final class Fault {
        public long tasks;
        public long executors;
        public Set<Integer> stageIds = new TreeSet<>();

        public void addTask(int stageId) {
            tasks++;
            if (stageIds.size() < MAX_STAGES) {
                stageIds.add(stageId);
            }
        }
    }
}
