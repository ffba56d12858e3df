package io.embertap.profile;

import static java.util.Objects.requireNonNullElse;

import io.embertap.driver.app.Workloads;
import io.embertap.driver.cause.FailureCause;
import io.embertap.protocol.AppInfo;
import io.embertap.protocol.ClusterManager;
import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.ProgramExit;
import io.embertap.protocol.RunKey;
import io.embertap.protocol.RunOutcome;
import io.embertap.protocol.TaskColumn;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A run's identity, state and exact totals. Every batch rewrites it, so whatever is large lives in another row. */
public final class RunProfile {
    /** A lost run runs again if its driver is heard from. An ended one does not. */
    public enum State {
        RUNNING,
        ENDED,
        LOST
    }

    /** Among the witnesses of an exit: the code with which Spark stopped its context. */
    public static final String CONTEXT = "context";

    public RunKey key = new RunKey();
    public String runId = "";
    public AppInfo app = new AppInfo();
    public State state = State.RUNNING;
    public @Nullable Long endTime;

    /** The latest time seen on the driver's clock. It alone moves this run's windows. */
    public long appTime;

    /** When the broker received the run's latest batch. */
    public long heardAt;

    /** Whether it has missed several heartbeats while its partition was flowing. */
    public boolean silent;

    /** Whether its latest silence began with no outage of Kafka or the service. */
    public boolean silentWhileFlowing;

    /** Whether it was lost without being heard since an outage of Kafka or the service, which may have swallowed its end. */
    public boolean lostInOutage;

    public @Nullable Heartbeat heartbeat;

    /** When the broker received that heartbeat. */
    public long heartbeatAt;

    /** The next batch number that is expected, by producer. */
    public Map<String, Long> nextSequence = new LinkedHashMap<>();

    public Losses losses = new Losses();
    public TaskTotals totals = new TaskTotals();
    public Counts jobs = new Counts();
    public Counts stages = new Counts();
    public int executors;
    public int cores;
    public int gpus;
    public int peakCores;
    public int peakExecutors;
    public int runningStreams;

    /** How many starts and ends of streaming queries it has had. */
    public long streamEvents;

    public boolean usesGpu;

    /** Whether it has had a result that changes with the way that its rows are partitioned. */
    public boolean partitionSensitive;

    /** Whether it was read from an event log. */
    public boolean replayed;

    /** Whether no row is dropped, as in an analysis that is not stored. */
    public transient boolean keepsAll;

    /** How many rows each bounded table has ever taken in. */
    public Map<String, Long> rowsAdmitted = new TreeMap<>();

    public boolean changedSinceAdvice;
    public long advisedAt;

    /** Whether its performance findings have been resolved because it is no longer running. */
    public boolean closed;

    /** How its program ended, by witness. */
    public Map<String, ProgramExit> exits = new TreeMap<>();

    /** Whether its context has stopped, and its listener may yet say how the program ends. */
    public boolean awaitsExit;

    /** Whether its end is only the end of a log, which may grow. */
    public boolean endAssumed;

    /** Whether it has a row of errors. */
    public boolean hasErrors;

    /** Whether its costs are yet to join its workload's history, which waits for its outcome. */
    public boolean owesCosts;

    /** How many of its results have been sent off to be compared, and not come back. */
    public long awaitedComparisons;

    /** Absent in a run of format version 1, until its timeline has been read for it. */
    public @Nullable Held held;
    /** The slot time that its heartbeats have shown, which also covers the tasks that have yet to end. */
    public long busyMs;
    /** The memory that one executor holds, and the cores that one task does. */
    public long executorMemoryBytes;

    public double taskCpus = 1;
    /** When its usage was last sent to be booked, and a digest of what was sent. */
    public long bookedAt;

    public int booked;
    /** The workload as its listener names it, where that differs from {@code app.workload}. */
    public @Nullable String sentWorkload;

    /** What its cluster was last told of it. */
    public @Nullable String reported;

    /** What the tuning loop was last told of it. */
    public @Nullable String observed;

    public static RunProfile of(RunKey key) {
        RunProfile run = new RunProfile();
        run.key = key;
        run.runId = key.runId();
        run.appTime = Timeline.plausible(key.startTime);
        run.held = new Held();
        return run;
    }

    /** Takes the app's description, and files it under its workload. */
    public void describe(AppInfo sent) {
        String sentName = sent.workload;
        boolean known = sent.name.equals(app.name) && sentName.equals(requireNonNullElse(sentWorkload, app.workload));
        sent.workload = known ? app.workload : Workloads.of(sent);
        sentWorkload = sent.workload.equals(sentName) ? null : sentName;
        app = sent;
    }

    /** The core time that its tasks have taken up. */
    public long usedCoreMs() {
        return coreMs(Math.max(totals.get(TaskColumn.DURATION), state == State.RUNNING ? busyMs : 0));
    }

    public long coreMs(long slotMs) {
        return Math.round(taskCpus * slotMs);
    }

    /** A batch has come, so a lost run runs again. */
    public void heard(long receivedAt) {
        heardAt = receivedAt;
        silent = false;
        if (state == State.LOST) {
            state = State.RUNNING;
            closed = false;
        }
    }

    /** A driver that is known to have ended by its own doing, or by request, has only failed to say so. */
    public void markLost(boolean inOutage) {
        if (state == State.RUNNING
                && exits.values().stream()
                        .anyMatch(
                                exit -> exit.witness.equals(ProgramExit.DRIVER) || exit.outcome != RunOutcome.FAILED)) {
            end(appTime);
        } else if (state == State.RUNNING) {
            state = State.LOST;
            lostInOutage = inOutage;
        }
    }

    public void end(long time) {
        state = State.ENDED;
        changedSinceAdvice = true;
        endTime = Math.max(key.startTime, time);
    }

    public void close() {
        closed = true;
        owesCosts = true;
    }

    /** The listener speaks before its context has stopped, and may have more to send. Other witnesses speak after the process is gone. */
    public void exited(ProgramExit exit) {
        exits.put(exit.witness, exit);
        // Advice goes by what it failed of.
        changedSinceAdvice |= hasErrors || exit.outcome == RunOutcome.FAILED;
        awaitsExit &= exit.witness.equals(CONTEXT) || awaitsYarn();
        if (exit.witness.equals(ProgramExit.LAUNCHER) || exit.witness.equals(ProgramExit.CLUSTER)) {
            if (state == State.LOST && exit.outcome != RunOutcome.FAILED) {
                state = State.RUNNING;
            }
            markLost(false);
        }
    }

    /** To a client-mode driver, a kill by YARN is only a stopped context, which it can trip over in many ways. The watch can tell. */
    public boolean awaitsYarn() {
        ProgramExit own = exits.get(ProgramExit.DRIVER);
        return app.placement.manager == ClusterManager.YARN
                && !app.placement.driverInCluster
                && own != null
                && own.outcome == RunOutcome.FAILED
                && Set.of(FailureCause.STOPPED, FailureCause.UNKNOWN).contains(FailureCause.named(own.failureCause))
                && !exits.containsKey(ProgramExit.CLUSTER);
    }

    /** Exact counts, which outlast the rows that they count. */
    public static final class Counts {
        public long started;
        public long succeeded;
        public long failed;

        public Counts copy() {
            Counts copy = new Counts();
            copy.started = started;
            copy.succeeded = succeeded;
            copy.failed = failed;
            return copy;
        }

        public void end(boolean failure) {
            failed += failure ? 1 : 0;
            succeeded += failure ? 0 : 1;
        }
    }
}
