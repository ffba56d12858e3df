package io.embertap.failure;

import static java.util.Objects.requireNonNullElse;

import io.embertap.driver.app.FindingType;
import io.embertap.driver.config.Deadline;
import io.embertap.finding.AffectedApp;
import io.embertap.finding.Confidence;
import io.embertap.finding.Evidence;
import io.embertap.finding.Severity;
import io.embertap.finding.Verdict;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** When a workload is next due, and what has been seen of it. It is stored, and its times are the broker's. */
public final class Schedule {
    RunReport latest;
    long dueAt;

    /** The latest run when it was found late, which keeps its finding the same while others come. */
    @Nullable
    AffectedApp lateSince;

    /** When it was last done. */
    long doneAt;

    @Nullable
    String doneRunId;

    @SuppressWarnings("NullAway.Init") // A schedule is stored only once it has a run.
    public Schedule() {}

    public long dueAt() {
        return dueAt;
    }

    public void add(RunReport run, Deadline deadline) {
        if (dueAt == 0 || !Objects.equals(latest.due(), run.due())) {
            dueAt = deadline.after(run.phase() == RunReport.Phase.RUNNING ? run.at() : run.startedAt());
        }
        latest = run;
        // A run whose outcome is unknown raises no alarm.
        if (Set.of(RunReport.Phase.SUCCEEDED, RunReport.Phase.ENDED).contains(run.phase())) {
            long next = deadline.after(run.at());
            // A late run counts for the next time too if that is the nearer one, as when a whole night was skipped.
            boolean countsForNext = run.at() < dueAt || next - run.startedAt() < run.startedAt() - dueAt;
            // A run that is told of twice is done once.
            if (!run.member().runId().equals(doneRunId)) {
                dueAt = Math.max(dueAt, countsForNext ? deadline.after(next) : next);
            }
            doneRunId = run.member().runId();
            doneAt = run.at();
            lateSince = null;
        }
    }

    /** Since {@code flowingSince}, no event can have been lost to an outage of Kafka. */
    public Optional<Verdict> judge(long now, long flowingSince) {
        if (now < dueAt) {
            return Optional.empty();
        }
        lateSince = requireNonNullElse(lateSince, latest.member());
        boolean started = latest.at() > doneAt;
        boolean proven = started || flowingSince <= latest.at();
        String state = !started
                ? "No run has started."
                : switch (latest.phase()) {
                    case RUNNING, STREAMING, SUCCEEDED, ENDED -> "Its run is still going.";
                    case FAILED -> "Its last run failed.";
                    case KILLED -> "Its last run was stopped.";
                    case LOST -> "Its last run fell silent.";
                };
        return Optional.of(
                new Verdict(
                        FindingType.RUN_LATE,
                        proven ? latest.severity(FindingType.RUN_LATE) : Severity.WARNING,
                        proven ? Confidence.CONFIRMED : Confidence.SUSPECTED,
                        Stream.of(latest.member(), lateSince).distinct().toList(),
                        latest.workload() + " was due at " + latest.due() + ", and has not succeeded. " + state
                                + (proven
                                        ? ""
                                        : " Kafka or Embertap was away meanwhile, so a run may have gone unheard."),
                        new Evidence()
                                .with("cause", started ? "not_finished" : "not_started")
                                .with("workload", latest.workload())
                                .with("dueAt", dueAt)
                                .with("lastDoneAt", doneAt == 0 ? null : doneAt)
                                .with("runId", started ? latest.member().runId() : null)
                                .build(),
                        started
                                ? "Open its latest run, to see why it failed or where its time goes."
                                : "Check its scheduler, and the jobs that it waits for. If it runs, check that it still has the listener."));
    }
}
