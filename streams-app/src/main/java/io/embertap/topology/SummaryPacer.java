package io.embertap.topology;

import io.embertap.api.AppSummary;
import io.embertap.profile.RunProfile;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Decides when one partition's summaries go to the profiles topic. Every replica reads that topic, so the figures of
 * running apps get a fixed rate and take turns. A change in where a run stands goes at once.
 */
final class SummaryPacer {
    /** For the whole installation. */
    static final int PER_SECOND = 500;

    private final double perMs;
    private final Consumer<AppSummary> publish;
    private final Map<String, Standing> running = new HashMap<>();

    /** A later summary takes its run's place in the queue. A restart judges every running run, and so loses none. */
    private final Map<String, AppSummary> waiting = new LinkedHashMap<>();

    private double allowance;
    private long allowedAt;

    /** What lists are searched and filtered by, and whether the run is heard. */
    private record Standing(String name, String workload, Map<String, String> labels, boolean complete, boolean heard) {
        static Standing of(AppSummary app) {
            return new Standing(app.name(), app.workload(), app.labels(), app.complete(), app.now() != null);
        }
    }

    SummaryPacer(int partitions, Consumer<AppSummary> publish) {
        perMs = PER_SECOND / 1000.0 / partitions;
        this.publish = publish;
    }

    void offer(AppSummary app) {
        if (app.state() != RunProfile.State.RUNNING) {
            running.remove(app.runId());
        } else if (Standing.of(app).equals(running.put(app.runId(), Standing.of(app)))) {
            waiting.put(app.runId(), app);
            return;
        }
        waiting.remove(app.runId());
        publish.accept(app);
    }

    /** Publishes those that have waited longest, as far as the rate allows. */
    void release(long now) {
        allowance = Math.min(Math.max(1, 1000 * perMs), allowance + Math.abs(now - allowedAt) * perMs);
        allowedAt = now;
        for (Iterator<AppSummary> next = waiting.values().iterator(); allowance >= 1 && next.hasNext(); allowance--) {
            publish.accept(next.next());
            next.remove();
        }
    }
}
