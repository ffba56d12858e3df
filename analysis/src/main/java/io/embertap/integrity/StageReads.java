package io.embertap.integrity;

import io.embertap.integrity.ReadOutcome.Differs;
import io.embertap.integrity.ReadOutcome.Unchecked;
import io.embertap.protocol.CheckGap;
import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All that a stage which has succeeded read from one shuffle. */
public final class StageReads {
    private final ShuffleLedger ledger;

    /** Those of each partition's latest task. Spark threw away what earlier ones made, if it ran them again. */
    private final List<ShuffleRead> reads;

    public StageReads(ShuffleLedger ledger, List<ShuffleRead> all) {
        this.ledger = ledger;
        Map<Integer, Long> latest = new HashMap<>();
        all.forEach(read -> latest.merge(read.taskPartition, read.taskId, Math::max));
        reads = all.stream()
                .filter(read -> Long.valueOf(read.taskId).equals(latest.get(read.taskPartition)))
                .toList();
    }

    public List<ShuffleRead> reads() {
        return reads;
    }

    /** Whether, for some map task, no one attempt would have given every reader what it got. */
    public boolean mixedAttempts() {
        NavigableMap<Integer, Rerun> reruns = new TreeMap<>();
        ledger.byMap.values().stream()
                .filter(map -> map.writes.size() > 1)
                .flatMap(map -> map.unbatched().stream())
                .filter(map -> map.writes.stream()
                        .anyMatch(write -> MapAttempts.change(write, map.writes.get(0)) != MapAttempts.Change.NONE))
                .forEach(map -> reruns.put(map.writes.get(0).mapIndex, new Rerun(map, new ArrayList<>(map.writes))));
        reads.stream()
                .filter(read -> read.startMap < read.endMap)
                .collect(Collectors.groupingBy(read -> List.of(read.startMap, read.endMap, read.totalsOnly)))
                .values()
                .forEach(alike -> ruleOut(reruns, alike));
        return reruns.values().stream().anyMatch(rerun -> rerun.possible.isEmpty());
    }

    /** A map task whose attempts differ, and those of them that fit the reads so far. */
    private record Rerun(MapAttempts map, List<ShuffleWrite> possible) {}

    /** Takes reads of the same map tasks. */
    private static void ruleOut(NavigableMap<Integer, Rerun> reruns, List<ShuffleRead> alike) {
        ShuffleRead any = alike.get(0);
        NavigableMap<Long, ShuffleRead> byTask = new TreeMap<>();
        alike.forEach(read -> byTask.put(read.taskId, read));
        for (Rerun rerun : reruns.subMap(any.startMap, any.endMap).values()) {
            List<ShuffleWrite> writes = rerun.map.writes;
            // Without partitions a read tells only when it began, so the first after each attempt stands for the rest.
            List<ShuffleRead> telling = any.totalsOnly
                            || writes.stream().anyMatch(write -> write.totalsOnly || write.unchecked != null)
                    ? Stream.concat(
                                    Stream.of(byTask.firstEntry()),
                                    writes.stream()
                                            .flatMap(write -> Stream.ofNullable(byTask.higherEntry(write.mapId))))
                            .map(Map.Entry::getValue)
                            .toList()
                    : alike;
            rerun.possible.removeIf(attempt -> !telling.stream().allMatch(read -> explains(rerun.map, attempt, read)));
        }
    }

    /** Compares the sum of the reads with the sum of the writes. A range that was read twice must be the same twice. */
    public ReadOutcome checkTotals(boolean nothingLost) {
        List<ShuffleWrite> sources = new ArrayList<>();
        boolean interchangeable = true;
        long lastTask = reads.stream().mapToLong(read -> read.taskId).max().orElseThrow();
        for (int index = 0; index < reads.get(0).maps; index++) {
            MapAttempts map = ledger.byMap.get(index);
            if (map == null) {
                return new Unchecked(CheckGap.WRITE_MISSING);
            }
            ShuffleWrite source = map.newestBefore(lastTask);
            if (source.unchecked != null) {
                return new Unchecked(source.unchecked);
            }
            interchangeable &= map.interchangeable();
            sources.add(source);
        }

        Map<Range, Tally> ranges = new HashMap<>();
        ReadOutcome outcome = null;
        for (ShuffleRead read : reads) {
            Tally before = ranges.putIfAbsent(Range.of(read), Tally.of(read));
            if (before != null && !before.equals(Tally.of(read))) {
                outcome = new Differs(before.rows(), read.rows, List.of());
            }
        }
        if (outcome == null) {
            Tally got = ranges.values().stream().reduce(Tally.NOTHING, Tally::plus);
            outcome = ShuffleLedger.compare(
                    sources, Tally::whole, got, reads.stream().anyMatch(read -> read.opaqueValues));
            if (outcome instanceof Differs && !tile(ranges.keySet())) {
                return new Unchecked(CheckGap.PARTIAL_READ);
            }
        }
        if (outcome instanceof Differs && !(interchangeable && nothingLost)) {
            return new Unchecked(interchangeable ? CheckGap.WRITE_MISSING : CheckGap.ATTEMPTS_DIFFER);
        }
        return outcome;
    }

    private static boolean explains(MapAttempts map, ShuffleWrite attempt, ShuffleRead read) {
        if (read.totalsOnly || !map.writes.stream().allMatch(write -> ShuffleLedger.covers(write, read))) {
            return MapAttempts.change(map.newestBefore(read.taskId), attempt) == MapAttempts.Change.NONE;
        }
        ShuffleWrite source = ShuffleLedger.fetched(map, read);
        if (source != null) {
            return Tally.share(attempt, read).equals(Tally.share(source, read));
        }
        // It found the block empty, unless it fetched an attempt that we never heard of.
        return Tally.share(attempt, read).rows() == 0
                || map.writes.stream()
                        .allMatch(write -> Tally.share(write, read).rows() > 0);
    }

    /** Rectangles cover a larger one exactly once when their areas add up to it and only its corners are unpaired. */
    private boolean tile(Set<Range> ranges) {
        Range whole = new Range(0, reads.get(0).maps, 0, reads.get(0).partitions);
        Set<List<Integer>> unpaired = new HashSet<>();
        for (Range range : ranges) {
            for (List<Integer> corner : range.corners()) {
                if (!unpaired.add(corner)) {
                    unpaired.remove(corner);
                }
            }
        }
        return ranges.stream().mapToLong(Range::area).sum() == whole.area()
                && unpaired.equals(new HashSet<>(whole.corners()));
    }

    private record Range(int startMap, int endMap, int startPartition, int endPartition) {
        static Range of(ShuffleRead read) {
            return new Range(read.startMap, read.endMap, read.startPartition, read.endPartition);
        }

        long area() {
            return ((long) endMap - startMap) * ((long) endPartition - startPartition);
        }

        List<List<Integer>> corners() {
            return List.of(
                    List.of(startMap, startPartition),
                    List.of(startMap, endPartition),
                    List.of(endMap, startPartition),
                    List.of(endMap, endPartition));
        }
    }
}
