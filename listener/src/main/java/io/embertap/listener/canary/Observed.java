package io.embertap.listener.canary;

import io.embertap.protocol.Event;
import io.embertap.protocol.QueryResult;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What Spark's bus told of some of the canary's queries. */
final class Observed {
    /** Digests and results are kept only of trials. Those of the exercise are the listener's to take. */
    final List<Event> digests = new ArrayList<>();

    final List<QueryResult> results = new ArrayList<>();
    final Set<String> executors = new HashSet<>();
    final Set<String> hosts = new HashSet<>();
    long rowsRead;
    long bytesRead;
    int failedTasks;
    int brokenSeals;
}
