package io.embertap.finding;

import java.util.Set;
import java.util.stream.Stream;

/** The unit of a number in evidence. Evidence is plain JSON, so a name carries its unit, mostly as its ending. */
public enum Unit {
    MILLIS("Ms", "executorRunTime", "jvmGcTime"),
    /** Milliseconds since 1970. */
    INSTANT("At", "time", "watermark"),
    BYTES(
            "Bytes",
            "bytes",
            "memoryBytesSpilled",
            "diskBytesSpilled",
            "medianMemoryBytesSpilled",
            "medianPeakExecutionMemory",
            "maxTaskFootprint"),
    PERCENT("Percent"),
    ID("Id", "firstPartition", "lastPartition", "mapIndexes"),
    IDS("Ids"),
    COUNT("");

    public final String ending;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable.
    private final Set<String> otherNames;

    Unit(String ending, String... otherNames) {
        this.ending = ending;
        this.otherNames = Set.of(otherNames);
    }

    public static Unit of(String name) {
        return Stream.of(values())
                .filter(unit -> name.endsWith(unit.ending) || unit.otherNames.contains(name))
                .findFirst()
                .orElseThrow();
    }
}
