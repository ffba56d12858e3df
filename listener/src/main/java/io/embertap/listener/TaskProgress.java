package io.embertap.listener;

import io.embertap.listener.support.Getter;
import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.ThreadSample;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import org.apache.spark.scheduler.AccumulableInfo;
import org.apache.spark.scheduler.SparkListenerExecutorMetricsUpdate;
import org.jspecify.annotations.Nullable;
import scala.Tuple4;

/** Tells from the executors' heartbeats whether any running task still moves. */
final class TaskProgress {
    private static final Getter UPDATES = Getter.of(SparkListenerExecutorMetricsUpdate.class, "accumUpdates");
    private static final String GC_TIME = "internal.metrics.jvmGCTime";
    private static final int MAX_NAMED = 4;
    private static final int MAX_ENDLESS_STAGES = 1000;

    private final LongSupplier monotonicMs;
    private final Map<String, Map<Long, Reading>> byExecutor = new HashMap<>();

    /** Receivers and continuous queries keep a task running while they wait for data. */
    private final Set<Integer> endlessStages = new HashSet<>();

    private long movedAt = Long.MIN_VALUE;

    TaskProgress(LongSupplier monotonicMs) {
        this.monotonicMs = monotonicMs;
    }

    synchronized void stageSubmitted(int stageId, @Nullable Properties properties) {
        if (properties != null
                && endlessStages.size() < MAX_ENDLESS_STAGES
                && (Boolean.parseBoolean(properties.getProperty("__is_continuous_processing"))
                        || properties
                                .getProperty("spark.job.description", "")
                                .startsWith("Streaming job running receiver"))) {
            endlessStages.add(stageId);
        }
    }

    synchronized void stageCompleted(int stageId) {
        endlessStages.remove(stageId);
    }

    synchronized void taskStarted(long now) {
        movedAt = now;
    }

    synchronized void taskEnded(String executorId, long taskId, long now) {
        movedAt = now;
        Map<Long, Reading> tasks = byExecutor.get(executorId);
        if (tasks != null) {
            tasks.remove(taskId);
        }
    }

    synchronized void executorRemoved(String executorId) {
        byExecutor.remove(executorId);
    }

    synchronized void heartbeat(SparkListenerExecutorMetricsUpdate event) {
        long now = monotonicMs.getAsLong();
        Map<Long, Reading> before = byExecutor.getOrDefault(event.execId(), Collections.emptyMap());
        Map<Long, Reading> after = new TreeMap<>();
        for (Tuple4<?, ?, ?, ?> update : UPDATES.list(event, Tuple4.class, Integer.MAX_VALUE)) {
            Long taskId = (Long) update._1();
            Reading reading =
                    new Reading((Integer) update._2(), fingerprint((scala.collection.Iterable<?>) update._4()), now);
            Reading last = before.get(taskId);
            if (!endlessStages.contains(reading.stageId)) {
                movedAt = last == null || last.fingerprint != reading.fingerprint ? now : movedAt;
                after.put(taskId, reading);
            }
        }
        // In local mode the driver's own heartbeat, which has no tasks, comes under its executor's name.
        if (!after.isEmpty() || !event.execId().equals("driver")) {
            byExecutor.put(event.execId(), after);
        }
    }

    /** A stall counts only up to the oldest of the executors' latest heartbeats: nothing is known of the time since. */
    synchronized void describe(Heartbeat heartbeat) {
        heartbeat.sinceProgressMs = movedAt == Long.MIN_VALUE ? null : monotonicMs.getAsLong() - movedAt;
        long seenStillAt = byExecutor.values().stream()
                .flatMap(tasks -> tasks.values().stream())
                .mapToLong(reading -> reading.at)
                .min()
                .orElse(movedAt);
        if (heartbeat.runningTasks == 0 || seenStillAt <= movedAt) {
            return;
        }
        heartbeat.stalledMs = seenStillAt - movedAt;
        byExecutor.forEach((executorId, tasks) -> tasks.forEach((taskId, reading) -> {
            if (heartbeat.stuckTasks.size() < MAX_NAMED) {
                ThreadSample task = new ThreadSample();
                task.executorId = executorId;
                task.taskId = taskId;
                task.stageId = reading.stageId;
                heartbeat.stuckTasks.add(task);
            }
        }));
    }

    /** Only the JDK's own numbers are read, so that no user's code runs. */
    private static long fingerprint(scala.collection.Iterable<?> accumulables) {
        long fingerprint = 0;
        for (scala.collection.Iterator<?> each = accumulables.iterator(); each.hasNext(); ) {
            AccumulableInfo info = (AccumulableInfo) each.next();
            Object value = info.update().isDefined() ? info.update().get() : null;
            if ((value instanceof Long || value instanceof Double)
                    && !(info.name().isDefined() && info.name().get().equals(GC_TIME))) {
                fingerprint += (2 * info.id() + 1) * value.hashCode();
            }
        }
        return fingerprint;
    }

    private static final class Reading {
        final int stageId;
        final long fingerprint;
        final long at;

        Reading(int stageId, long fingerprint, long at) {
            this.stageId = stageId;
            this.fingerprint = fingerprint;
            this.at = at;
        }
    }
}
