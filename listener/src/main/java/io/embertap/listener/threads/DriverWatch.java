package io.embertap.listener.threads;

import io.embertap.driver.text.Scrubber;
import io.embertap.listener.exit.Program;
import io.embertap.protocol.DriverHang;
import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.Strings;
import io.embertap.protocol.ThreadSample;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds where a driver stays while its app runs no task: inside a query, or in threads that outlive its program. */
public final class DriverWatch {
    private static final long MIN_GAP_MS = 2000;
    private static final long MAX_GAP_MS = 30_000;
    private static final int MAX_FRAMES = 40;
    private static final String SQL = "org.apache.spark.sql.execution.";

    private static final Pattern COMMIT = Pattern.compile(
            ".*\\.(?:commitJob|commitTransaction|doCommit|loadDynamicPartitions|loadPartition|loadTable)");
    private static final Pattern LISTING = Pattern.compile(
            "org\\.apache\\.spark\\..*(?:InMemoryFileIndex|HadoopFSUtils|DataSource\\$\\.checkAndGlobPathIfNecessary).*");
    private static final Pattern PLANNING = Pattern.compile(
            "org\\.apache\\.spark\\.sql\\.catalyst\\.(?:rules\\.RuleExecutor|planning\\.QueryPlanner).*");
    private static final Pattern SERVES = Pattern.compile(
            "(?:java\\.net|sun\\.nio\\.ch)\\..*(?:[aA]ccept|[sS]elect).*|(?:io\\.(?:netty|grpc)|akka|org\\.apache\\.(?:catalina|thrift|pekko))\\..*|.*\\.jetty\\..*");

    private final Program program;

    /** By thread and place, since when each has been seen there at every look. */
    private Map<String, Long> seenSince = new HashMap<>();

    private @Nullable DriverHang hang;
    private long quietSince;
    private long lookedAt;
    private @Nullable Long returnedAt;
    private boolean worksWithoutMain;

    public DriverWatch(Program program, long now) {
        this.program = program;
        quietSince = now;
    }

    /** A job or a query has started or ended. */
    public synchronized void moved(long now) {
        quietSince = now;
        seenSince.clear();
        hang = null;
    }

    /** A job that starts after the main thread's end shows that the program lives on in other threads. */
    public synchronized void jobStarted(long now) {
        worksWithoutMain |= returnedAt != null;
        moved(now);
    }

    /** Adds to a heartbeat that has the scheduler's state already. */
    public synchronized void describe(Heartbeat heartbeat, long now) {
        program.catchUncaught();
        returnedAt = returnedAt == null && program.hasReturned() ? Long.valueOf(now) : returnedAt;
        boolean unsure = heartbeat.stale || heartbeat.busDroppedEvents + heartbeat.listenerErrors > 0;
        if (unsure || heartbeat.runningTasks + heartbeat.pendingTasks > 0) {
            moved(now);
        }
        // Taking stacks pauses the JVM, so it is done ever more rarely.
        long gapMs = Math.max(MIN_GAP_MS, Math.min(MAX_GAP_MS, (now - quietSince) / 8));
        if (now - Math.max(quietSince, lookedAt) >= gapMs) {
            lookedAt = now;
            look(heartbeat.executors > 0, now);
        }
        heartbeat.driverHang = hang;
    }

    private void look(boolean holdsExecutors, long now) {
        Map<Thread, StackTraceElement[]> threads = Thread.getAllStackTraces();
        boolean outlived = holdsExecutors && isOutlived(threads);
        Map<String, Long> before = seenSince;
        seenSince = new HashMap<>();
        DriverHang longest = null;
        for (Map.Entry<Thread, StackTraceElement[]> entry : threads.entrySet()) {
            Thread thread = entry.getKey();
            String place = placeOf(entry.getValue());
            if (place == null && outlived && !thread.isDaemon() && entry.getValue().length > 0) {
                place = DriverHang.OUTLIVED;
            }
            if (place != null) {
                String key = thread.getId() + place;
                long since = before.getOrDefault(key, now);
                seenSince.put(key, since);
                if (longest == null || now - since > longest.durationMs) {
                    longest = new DriverHang();
                    longest.place = place;
                    longest.durationMs = now - since;
                }
                if (now - since == longest.durationMs
                        && place.equals(longest.place)
                        && longest.threads.size() < ThreadWatch.MAX_SAMPLES) {
                    longest.threads.add(sample(thread, entry.getValue()));
                }
            }
        }
        // One look cannot tell a hang from work that is passing through.
        hang = longest != null && longest.durationMs > 0 ? longest : null;
    }

    /** A server's main thread returns too, once it listens. A stream that waits for data is at work as well. */
    private boolean isOutlived(Map<Thread, StackTraceElement[]> threads) {
        return program.wasSubmitted()
                && program.isBatch()
                && returnedAt != null
                && !worksWithoutMain
                && threads.entrySet().stream()
                        .noneMatch(thread -> isStream(thread.getValue())
                                || (!thread.getKey().isDaemon() && has(thread.getValue(), SERVES)));
    }

    static @Nullable String placeOf(StackTraceElement[] stack) {
        boolean inQuery = Stream.of(stack)
                .anyMatch(frame -> frame.getClassName().equals(SQL + "SQLExecution$")
                        && frame.getMethodName().startsWith("withNewExecutionId"));
        // An idle stream lists its input again and again.
        if (!inQuery && isStream(stack)) {
            return null;
        } else if (has(stack, LISTING)) {
            return DriverHang.LISTING;
        } else if (has(stack, PLANNING)) {
            return DriverHang.PLANNING;
        }
        return !inQuery ? null : has(stack, COMMIT) ? DriverHang.COMMIT : DriverHang.QUERY;
    }

    private static boolean isStream(StackTraceElement[] stack) {
        return Stream.of(stack)
                .anyMatch(frame -> frame.getClassName().startsWith(SQL + "streaming.")
                        && frame.getClassName().endsWith(".StreamExecution"));
    }

    private static boolean has(StackTraceElement[] stack, Pattern method) {
        return Stream.of(stack)
                .anyMatch(frame -> method.matcher(frame.getClassName() + "." + frame.getMethodName())
                        .matches());
    }

    private static ThreadSample sample(Thread thread, StackTraceElement[] stack) {
        ThreadSample sample = new ThreadSample();
        sample.executorId = "driver";
        sample.threadId = thread.getId();
        sample.name = Strings.clip(thread.getName(), Scrubber.INPUT_LIMIT);
        sample.state = thread.getState().name();
        Stream.of(stack)
                .limit(MAX_FRAMES)
                .forEach(frame -> sample.stack.add(Strings.clip(frame.toString(), ThreadWatch.MAX_FRAME_LENGTH)));
        return sample;
    }
}
