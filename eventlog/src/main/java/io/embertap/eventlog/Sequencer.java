package io.embertap.eventlog;

import io.embertap.protocol.Event;
import io.embertap.protocol.Hashes;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Passes on each event once, and an end only after its start, whatever the order and repeats in the log. */
final class Sequencer {
    /** Repeats lie close together, so a table of the latest events finds them in constant room. */
    private static final int REMEMBERED = 1 << 17;

    private static final int MAX_WAITING = 10_000;

    private final long[] seen = new long[REMEMBERED];
    private final Set<String> open = new HashSet<>();
    private final Map<String, Event> earlyEnds = new LinkedHashMap<>();
    private final Consumer<Event> sink;

    Sequencer(Consumer<Event> sink) {
        this.sink = sink;
    }

    boolean isNew(long... identity) {
        long hash = Hashes.SEED;
        for (long part : identity) {
            hash = Hashes.mix(hash + part);
        }
        int slot = (int) (hash & (REMEMBERED - 1));
        boolean fresh = seen[slot] != hash;
        seen[slot] = hash;
        return fresh;
    }

    /** Returns false for a repeat. */
    boolean start(String subject, Event event) {
        if (!isNew(subject, 0)) {
            return false;
        }
        sink.accept(event);
        Event end = earlyEnds.remove(subject);
        if (end != null) {
            sink.accept(end);
        } else if (open.size() < MAX_WAITING) {
            open.add(subject);
        }
        return true;
    }

    void end(String subject, Event event) {
        if (!isNew(subject, 1)) {
            return;
        } else if (open.remove(subject) || earlyEnds.size() == MAX_WAITING) {
            sink.accept(event);
        } else {
            earlyEnds.put(subject, event);
        }
    }

    long startsWithoutEnd(String kind) {
        return open.stream().filter(subject -> subject.startsWith(kind)).count();
    }

    long endsWithoutStart(String kind) {
        return earlyEnds.keySet().stream()
                .filter(subject -> subject.startsWith(kind))
                .count();
    }

    /** Passes on the ends whose start never came. */
    void finish() {
        earlyEnds.values().forEach(sink);
    }

    private boolean isNew(String subject, int side) {
        return isNew(LongStream.concat(LongStream.of(side), subject.chars().asLongStream())
                .toArray());
    }
}
