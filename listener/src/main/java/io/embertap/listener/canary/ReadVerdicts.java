package io.embertap.listener.canary;

import io.embertap.protocol.CheckGap;
import io.embertap.protocol.Event;
import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Compares shuffle reads with writes, as the service does. It can be much simpler, since each of the canary's stages
 * reads its shuffles whole, and a map task that runs again writes the same rows.
 */
final class ReadVerdicts {
    int verified;
    int mismatched;
    final Set<String> gaps = new TreeSet<>();

    ReadVerdicts(List<Event> digests) {
        Map<Integer, Map<Integer, ShuffleWrite>> writes = new HashMap<>();
        Map<List<Integer>, Map<List<Integer>, ShuffleRead>> reads = new HashMap<>();
        for (Event digest : digests) {
            if (digest instanceof ShuffleWrite) {
                ShuffleWrite write = (ShuffleWrite) digest;
                writes.computeIfAbsent(write.shuffleId, id -> new HashMap<>()).put(write.mapIndex, write);
            } else if (digest instanceof ShuffleRead) {
                ShuffleRead read = (ShuffleRead) digest;
                reads.computeIfAbsent(Arrays.asList(read.shuffleId, read.stageId), stage -> new HashMap<>())
                        .put(Arrays.asList(read.startMap, read.startPartition), read);
            }
        }
        reads.forEach((stage, ofStage) -> judge(
                writes.getOrDefault(stage.get(0), Collections.emptyMap()).values(), new ArrayList<>(ofStage.values())));
    }

    private void judge(Collection<ShuffleWrite> writes, List<ShuffleRead> reads) {
        Set<String> reasons = new TreeSet<>();
        writes.stream().filter(write -> write.unchecked != null).forEach(write -> reasons.add(write.unchecked));
        reads.stream().filter(read -> read.unchecked != null).forEach(read -> reasons.add(read.unchecked));
        if (reasons.isEmpty() && writes.size() != reads.get(0).maps) {
            reasons.add(CheckGap.WRITE_MISSING);
        }
        if (!reasons.isEmpty()) {
            gaps.addAll(reasons);
        } else if (writes.stream().anyMatch(write -> write.totalsOnly)) {
            compareTotals(writes, reads);
        } else {
            reads.forEach(read -> compare(writes, read));
        }
    }

    private void compare(Collection<ShuffleWrite> writes, ShuffleRead read) {
        long rows = 0;
        long sum = 0;
        for (ShuffleWrite write : writes) {
            if (write.mapIndex >= read.startMap && write.mapIndex < read.endMap) {
                rows += Arrays.stream(write.rows, read.startPartition, read.endPartition)
                        .sum();
                sum += Arrays.stream(write.sums, read.startPartition, read.endPartition)
                        .sum();
            }
        }
        count(rows == read.rows && sum == read.sum, 1);
    }

    private void compareTotals(Collection<ShuffleWrite> writes, List<ShuffleRead> reads) {
        long rows = writes.stream()
                .flatMapToLong(write -> Arrays.stream(write.rows))
                .sum();
        long sum = writes.stream()
                .flatMapToLong(write -> Arrays.stream(write.sums))
                .sum();
        count(
                rows == reads.stream().mapToLong(read -> read.rows).sum()
                        && sum == reads.stream().mapToLong(read -> read.sum).sum(),
                reads.size());
    }

    private void count(boolean equal, int reads) {
        if (equal) {
            verified += reads;
        } else {
            mismatched += reads;
        }
    }
}
