package io.embertap.stall;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.embertap.driver.app.FindingType;
import io.embertap.finding.AffectedApp;
import io.embertap.finding.Confidence;
import io.embertap.finding.Evidence;
import io.embertap.finding.RunRule;
import io.embertap.finding.Severity;
import io.embertap.finding.Verdict;
import io.embertap.finding.Words;
import io.embertap.profile.Profile;
import io.embertap.profile.RunProfile;
import io.embertap.protocol.DriverHang;
import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.ThreadSample;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** An app has work or holds executors, and yet nothing moves. */
public final class JobStall implements RunRule {
    @Override
    public List<FindingType> types() {
        return List.of(FindingType.JOB_STALLED);
    }

    @Override
    public List<Verdict> judge(Profile profile, long stallAfterMs, long now) {
        RunProfile run = profile.run();
        Heartbeat beat = run.heartbeat;
        if (beat == null || run.state != RunProfile.State.RUNNING) {
            return List.of();
        }
        boolean stalled = !beat.stale && requireNonNullElse(beat.stalledMs, 0L) >= stallAfterMs;
        if (beat.deadlockedMs != null) {
            long sinceProgress = requireNonNullElse(beat.sinceProgressMs, beat.deadlockedMs);
            boolean inTask = beat.deadlockedThreads.stream().anyMatch(thread -> thread.taskId != null);
            // Two threads of some library can deadlock while the job itself goes on.
            boolean wentOn = beat.deadlockedMs - sinceProgress >= stallAfterMs;
            if (inTask || stalled || (!wentOn && sinceProgress >= stallAfterMs)) {
                return List.of(threadDeadlock(run, beat, Severity.CRITICAL));
            } else if (wentOn) {
                return List.of(threadDeadlock(run, beat, Severity.WARNING));
            }
        }
        if (stalled) {
            return List.of(suspected(
                    run,
                    Words.count(beat.runningTasks, "task") + " of " + run.app.name + " made no progress for "
                            + Words.duration(requireNonNull(beat.stalledMs)) + ".",
                    new Evidence()
                            .with("cause", "no_progress")
                            .with("stalledMs", beat.stalledMs)
                            .with("tasks", describe(beat.stuckTasks)),
                    "A long database call, Python UDF or training step looks the same; if that is expected, raise spark.embertap.stall.after. "
                            + (beat.stuckTasks.stream().anyMatch(task -> !task.stack.isEmpty())
                                    ? "The evidence shows where each task is, and whether it uses CPU."
                                    : "To see where each task is, set spark.plugins=io.embertap.EmbertapPlugin.")));
        } else if (!beat.stale && requireNonNullElse(beat.unscheduledMs, 0L) >= stallAfterMs) {
            return List.of(
                    suspected(
                            run,
                            Words.count(beat.pendingTasks, "task") + " of " + run.app.name + " did not start for "
                                    + Words.duration(requireNonNull(beat.unscheduledMs))
                                    + ", though its executors are free.",
                            new Evidence()
                                    .with("cause", "not_scheduled")
                                    .with("stalledMs", beat.unscheduledMs)
                                    .with("executors", beat.executors),
                            "Check spark.locality.wait, whether spark.excludeOnFailure has excluded the executors, and whether a barrier stage needs more slots."));
        }
        DriverHang hang = beat.driverHang;
        return hang == null || hang.durationMs < stallAfterMs ? List.of() : List.of(driverHang(run, beat, hang));
    }

    private static Verdict driverHang(RunProfile run, Heartbeat beat, DriverHang hang) {
        String time = Words.duration(hang.durationMs);
        boolean outlived = hang.place.equals(DriverHang.OUTLIVED);
        String doing = switch (hang.place) {
            case DriverHang.COMMIT -> "committing a write";
            case DriverHang.LISTING -> "listing files";
            case DriverHang.PLANNING -> "planning a query";
            default -> "inside a query";
        };
        String remedy = switch (hang.place) {
            case DriverHang.OUTLIVED ->
                "Stop the driver: its work is done. Then have the program call spark.stop(), and shut down the threads in the evidence or make them daemons.";
            case DriverHang.COMMIT ->
                "Check the storage or the metastore that the stack shows. On an object store, use a committer that renames nothing, or write fewer files.";
            case DriverHang.LISTING ->
                "Check the storage that the stack shows. Read fewer directories, or keep the files in a table that lists them.";
            case DriverHang.PLANNING ->
                "Check the catalog, if the stack waits for one. If it shows rules at work, cut the plan with localCheckpoint.";
            default ->
                "The stack shows what it waits for. If a wait this long is expected, raise spark.embertap.stall.after.";
        };
        return suspected(
                run,
                outlived
                        ? "The program of " + run.app.name + " has been over for " + time + ", and its JVM still holds "
                                + Words.count(beat.executors, "executor") + "."
                        : "The driver of " + run.app.name + " has been " + doing + " for " + time
                                + ", while no task ran.",
                new Evidence()
                        .with("cause", outlived ? DriverHang.OUTLIVED : "driver_blocked")
                        .with("place", outlived ? null : hang.place)
                        .with("stalledMs", hang.durationMs)
                        .with("executors", beat.executors)
                        .with("threads", describe(hang.threads)),
                remedy);
    }

    private static Verdict suspected(RunProfile run, String summary, Evidence evidence, String remedy) {
        return new Verdict(
                FindingType.JOB_STALLED,
                Severity.WARNING,
                Confidence.SUSPECTED,
                List.of(AffectedApp.of(run.key, run.app)),
                summary,
                evidence.build(),
                remedy);
    }

    private static Verdict threadDeadlock(RunProfile run, Heartbeat beat, Severity severity) {
        String where = beat.deadlockedThreads.stream()
                .map(thread -> thread.executorId.equals("driver") ? "the driver" : "executor " + thread.executorId)
                .distinct()
                .collect(Collectors.joining(" and "));
        return new Verdict(
                FindingType.JOB_STALLED,
                severity,
                Confidence.CONFIRMED,
                List.of(AffectedApp.of(run.key, run.app)),
                "Threads in " + where + " of " + run.app.name + " each hold a lock that another waits for.",
                new Evidence()
                        .with("cause", "thread_deadlock")
                        .with("threads", describe(beat.deadlockedThreads))
                        .build(),
                "They will never go on: stop that process. Then make the code in the stack traces take its locks in one order.");
    }

    private static List<Map<String, Object>> describe(List<ThreadSample> threads) {
        return threads.stream()
                .map(thread -> new Evidence()
                        .with("executorId", thread.executorId)
                        .with("stageId", thread.stageId)
                        .with("taskId", thread.taskId)
                        .with("thread", thread.name)
                        .with("threadId", thread.threadId)
                        .with("state", thread.state)
                        .with("cpuShare", thread.cpuShare)
                        .with("waitsFor", thread.waitsFor)
                        .with("heldByThreadId", thread.heldBy)
                        .with("stack", thread.stack.isEmpty() ? null : thread.stack)
                        .build())
                .toList();
    }
}
