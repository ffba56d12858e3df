package io.embertap.analysis;

import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.capacity.Demand;
import io.embertap.finding.AffectedApp;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.TaskColumn;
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
        if (heartbeat == null) {
            return;
        }
        Report last = rows.get(REPORTED, run.runId);
        Demand demand = demand(run, heartbeat, settings, last == null ? 0 : lastSilenceAt(last.demand.signs(), run));
        if (demand.presence() == Demand.Presence.GONE) {
            // Even the shortest run is reported, as it may be the next attempt of a lost one.
            if (last == null || last.demand.presence() != Demand.Presence.GONE) {
                rows.put(REPORTED, run.runId, new Report(demand, now));
                outcome.demands.add(demand);
            }
        } else if (last == null || demand.differsFrom(last.demand) || (!demand.left() && now - last.at >= REFRESH_MS)) {
            rows.put(REPORTED, run.runId, new Report(demand, now));
            outcome.demands.add(demand);
        }
    }

    static void forget(Transaction rows, String runId) {
        rows.delete(REPORTED, runId);
    }

    private static long lastSilenceAt(Demand.Signs before, RunProfile run) {
        return before.silent() && !run.silent ? before.heardAt() : before.lastSilenceAt();
    }

    private static Demand.Signs signs(RunProfile run, Heartbeat heartbeat, long lastSilenceAt) {
        // A job's end can come after the last heartbeat, so the counts are better unless events were lost.
        boolean inJob = run.losses.none()
                ? run.jobs.started > run.jobs.succeeded + run.jobs.failed
                : heartbeat.runningTasks + heartbeat.pendingTasks > 0;
        boolean ended = Boolean.TRUE.equals(heartbeat.ended);
        boolean streaming = !ended && run.runningStreams > 0;
        return new Demand.Signs(
                run.key.startTime,
                run.heardAt,
                run.heardAt + RunMonitor.silentAfterMs(run) + heartbeat.intervalMs + 2000,
                run.silent,
                (inJob && !ended) || streaming,
                streaming,
                run.lostInOutage,
                heartbeat.starvedOfOwnProfile,
                run.totals.get(TaskColumn.DURATION),
                run.key.attempt,
                run.heartbeatAt - (heartbeat.time - run.key.startTime),
                lastSilenceAt);
    }

    private static Demand demand(RunProfile run, Heartbeat heartbeat, AnalysisSettings settings, long lastSilenceAt) {
        long stallAfterMs = settings.stallAfterMs(run.app);
        long sinceTask = Objects.requireNonNullElse(heartbeat.sinceTaskMs, Long.MAX_VALUE);
        long sinceMove =
                Math.min(sinceTask, Objects.requireNonNullElse(heartbeat.sinceExecutorChangeMs, Long.MAX_VALUE));
        long movedAt = Math.max(0, run.heartbeatAt - sinceMove);
        boolean working = heartbeat.runningTasks > 0
                || sinceTask < Math.max(2 * heartbeat.intervalMs, Math.min(stallAfterMs, MAX_PAUSE_IN_WORK_MS));

        Demand.Presence presence = run.silent || heartbeat.stale ? Demand.Presence.SILENT : Demand.Presence.HEARD;
        if (run.state != RunProfile.State.RUNNING) {
            presence = run.state == RunProfile.State.LOST ? Demand.Presence.LOST : Demand.Presence.GONE;
            working = false;
            // Leaving frees room, if it held any.
            movedAt = Demand.holdsRoom(run.app.placement) || heartbeat.executors > 0 ? run.heardAt : movedAt;
        }
        return new Demand(
                AffectedApp.of(run.key, run.app),
                run.app.name,
                run.app.placement,
                presence,
                stallAfterMs,
                Objects.requireNonNullElse(heartbeat.starvedMs, 0L),
                heartbeat.executors,
                heartbeat.pendingTasks,
                working,
                movedAt,
                signs(run, heartbeat, lastSilenceAt));
    }

    record Report(Demand demand, long at) {}
}
