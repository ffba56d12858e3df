package io.embertap.listener.threads;

import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.ThreadSample;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** The latest samples of each JVM of one app. */
public final class ThreadReports {
    private static final int MAX_JVMS = 20;
    private static final int MISSED_LOOKS = 6;
    private static final long MIN_LOOK_MS = 5000;

    private final Map<String, Report> reports = new LinkedHashMap<>();
    private final LongSupplier clockMs;

    /** A deadlock that has not been reported again for this long is over. */
    private long overAfterMs = MISSED_LOOKS * MIN_LOOK_MS;

    public ThreadReports() {
        this(() -> TimeUnit.NANOSECONDS.toMillis(System.nanoTime()));
    }

    ThreadReports(LongSupplier clockMs) {
        this.clockMs = clockMs;
    }

    public synchronized void receive(List<ThreadSample> samples) {
        String jvm = samples.get(0).executorId;
        Report report = new Report(samples, clockMs.getAsLong());
        Report before = reports.remove(jvm);
        report.firstAt = before != null && before.deadlocked && report.deadlocked ? before.firstAt : report.at;
        reports.put(jvm, report);
        if (reports.size() > MAX_JVMS) {
            // A deadlock that lasts keeps its place, or its age would start again with each report.
            reports.remove(reports.entrySet().stream()
                    .filter(held -> !isLastingDeadlock(held.getValue()))
                    .map(Map.Entry::getKey)
                    .findFirst()
                    .orElse(jvm));
        }
    }

    /** Adds the deadlocks that last, and the samples that were taken since the app last moved. */
    public synchronized void describe(Heartbeat heartbeat) {
        overAfterMs = MISSED_LOOKS * Math.max(MIN_LOOK_MS, heartbeat.intervalMs);
        List<ThreadSample> stuck = new ArrayList<>();
        for (Report report : reports.values()) {
            if (isLastingDeadlock(report) && heartbeat.deadlockedMs == null) {
                heartbeat.deadlockedMs = report.at - report.firstAt;
                heartbeat.deadlockedThreads = report.samples;
            } else if (!report.deadlocked
                    && heartbeat.stalledMs != null
                    && heartbeat.sinceTaskMs != null
                    && clockMs.getAsLong() - report.at < heartbeat.sinceTaskMs
                    && stuck.size() < ThreadWatch.MAX_SAMPLES) {
                stuck.addAll(report.samples);
            }
        }
        if (!stuck.isEmpty()) {
            heartbeat.stuckTasks = stuck;
        }
    }

    private boolean isLastingDeadlock(Report report) {
        return report.deadlocked && clockMs.getAsLong() - report.at < overAfterMs;
    }

    private static final class Report {
        final List<ThreadSample> samples;
        final boolean deadlocked;
        final long at;
        long firstAt;

        Report(List<ThreadSample> samples, long at) {
            this.samples = samples;
            this.at = at;
            deadlocked = samples.get(0).deadlocked;
        }
    }
}
