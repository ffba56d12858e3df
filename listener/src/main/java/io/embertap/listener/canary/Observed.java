package io.embertap.listener.canary;

import io.embertap.protocol.Event;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What Spark's bus told of some of the canary's queries. */
final class Observed {
    /** What the checks reported in a trial. In the exercise, that is the listener's to take. */
    final List<Event> events = new ArrayList<>();

    final Set<String> executors = new HashSet<>();
    final Set<String> hosts = new HashSet<>();
    long rowsRead;
    long bytesRead;
    int failedTasks;
    int brokenSeals;

    /** Why an event could not be read. Embertap's listener would meet the same fault. */
    @Nullable
    String fault;

    <T extends Event> List<T> all(Class<T> kind) {
        return events.stream().filter(kind::isInstance).map(kind::cast).collect(Collectors.toList());
    }
}
