package io.embertap.analysis;

import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.capacity.Demand;
import io.embertap.finding.Member;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.Placement;
import java.util.Objects;

/** Tells a run's cluster when the run's demand changes, and refreshes it slowly in between. */
final class DemandReporter {
    private static final Table<Report> REPORTED = new Table<>("reported", Report.class);
    private static final long REFRESH_MS = 60_000;

    /** An app between two stages is still working. */
    private static final long MAX_PAUSE_IN_WORK_MS = 30_000;

    private DemandReporter() {}

    static void report(Transaction rows, RunProfile run, AnalysisSettings settings, long now, Outcome outcome) {
        Heartbeat heartbeat = run.heartbeat;
        if (heartbeat == null || run.app.placement.manager.equals(Placement.LOCAL)) {
            return;
        }
        Demand demand = demand(run, heartbeat, settings);
        Report last = rows.get(REPORTED, run.runId);
        if (demand.presence() == Demand.Presence.GONE) {
            if (last != null) {
                rows.delete(REPORTED, run.runId);
                outcome.demands.add(demand);
            }
        } else if (last == null || demand.differsFrom(last.demand) || now - last.at >= REFRESH_MS) {
            rows.put(REPORTED, run.runId, new Report(demand, now));
            outcome.demands.add(demand);
        }
    }

    private static Demand demand(RunProfile run, Heartbeat heartbeat, AnalysisSettings settings) {
        long stallAfterMs = Math.max(1, Objects.requireNonNullElse(run.app.stallAfterMs, settings.stallAfterMs()));
        long sinceTask = Objects.requireNonNullElse(heartbeat.sinceTaskMs, Long.MAX_VALUE);
        long sinceMove =
                Math.min(sinceTask, Objects.requireNonNullElse(heartbeat.sinceExecutorChangeMs, Long.MAX_VALUE));
        long movedAt = Math.max(0, run.heartbeatAt - sinceMove);
        boolean working = heartbeat.runningTasks > 0
                || sinceTask < Math.max(2 * heartbeat.intervalMs, Math.min(stallAfterMs, MAX_PAUSE_IN_WORK_MS));

        Demand.Presence presence = run.silent || heartbeat.stale ? Demand.Presence.SILENT : Demand.Presence.HEARD;
        if (run.state != RunProfile.State.RUNNING) {
            presence = Demand.Presence.GONE;
            working = false;
            // Leaving frees room, if it held any.
            movedAt = run.app.placement.driverInCluster || heartbeat.executors > 0 ? run.heardAt : movedAt;
        }
        return new Demand(
                Member.of(run.key, run.app),
                run.app.name,
                run.app.placement,
                presence,
                stallAfterMs,
                Objects.requireNonNullElse(heartbeat.starvedMs, 0L),
                heartbeat.executors,
                heartbeat.pendingTasks,
                working,
                movedAt);
    }

    record Report(Demand demand, long at) {}
}
