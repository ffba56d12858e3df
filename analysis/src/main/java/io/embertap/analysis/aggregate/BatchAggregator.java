package io.embertap.analysis.aggregate;

import static java.util.Objects.requireNonNullElse;

import io.embertap.analysis.store.Transaction;
import io.embertap.driver.app.RapidsPlugin;
import io.embertap.driver.config.SparkSettings;
import io.embertap.driver.text.EventCauses;
import io.embertap.profile.ResourceProfiles;
import io.embertap.profile.ResultSample;
import io.embertap.profile.RunProfile;
import io.embertap.profile.StageProfile;
import io.embertap.protocol.AppInfo;
import io.embertap.protocol.ApplicationEnd;
import io.embertap.protocol.ApplicationStart;
import io.embertap.protocol.Batch;
import io.embertap.protocol.CanaryFault;
import io.embertap.protocol.Environment;
import io.embertap.protocol.Event;
import io.embertap.protocol.ExecutorAdded;
import io.embertap.protocol.ExecutorMemory;
import io.embertap.protocol.ExecutorRemoved;
import io.embertap.protocol.GpuSample;
import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.JobEnd;
import io.embertap.protocol.JobStart;
import io.embertap.protocol.LogEnd;
import io.embertap.protocol.ProgramExit;
import io.embertap.protocol.QueryResult;
import io.embertap.protocol.ResourceProfileAdded;
import io.embertap.protocol.RowCountMismatch;
import io.embertap.protocol.SealReport;
import io.embertap.protocol.ShuffleOrigin;
import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import io.embertap.protocol.SqlCosts;
import io.embertap.protocol.SqlEnd;
import io.embertap.protocol.SqlStart;
import io.embertap.protocol.StackSamples;
import io.embertap.protocol.StageEnd;
import io.embertap.protocol.StageStart;
import io.embertap.protocol.StreamEnd;
import io.embertap.protocol.StreamProgress;
import io.embertap.protocol.StreamStart;
import io.embertap.protocol.TaskEnds;
import io.embertap.protocol.TaskFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Applies one batch to its run, touching only the rows that its events concern. */
public final class BatchAggregator {
    private static final int MAX_PRODUCERS = 16;

    private final Transaction rows;
    private final RunProfile run;
    private final long receivedAt;
    private final UsageAggregator usage;
    private final TimelineAggregator timeline;
    private final StageAggregator stages;
    private final ExecutorAggregator executors;
    private final WorkAggregator work;
    private final TaskAggregator tasks;
    private final RerunAggregator reruns;
    private final ShuffleAggregator shuffles;
    private final SealAggregator seals;
    private final FaultAggregator faults;
    private final ErrorAggregator errors;
    private final GpuAggregator gpus;
    private final List<ResultSample> samples = new ArrayList<>();

    private BatchAggregator(Transaction rows, RunProfile run, long receivedAt) {
        this.rows = rows;
        this.run = run;
        this.receivedAt = receivedAt;
        usage = new UsageAggregator(rows, run);
        timeline = new TimelineAggregator(rows, run, usage);
        stages = new StageAggregator(rows, run);
        executors = new ExecutorAggregator(rows, run, timeline);
        work = new WorkAggregator(rows, run);
        reruns = new RerunAggregator(rows, run);
        tasks = new TaskAggregator(run, stages, executors, timeline, reruns, usage);
        shuffles = new ShuffleAggregator(rows, run, executors, reruns);
        seals = new SealAggregator(rows, run, executors);
        faults = new FaultAggregator(rows, run, stages, executors);
        errors = new ErrorAggregator(rows, run);
        gpus = new GpuAggregator(rows, run, stages, executors);
    }

    public static Receipt aggregate(Transaction rows, Batch batch, long receivedAt) {
        String runId = batch.run.runId();
        if (!Replays.admit(rows, runId, batch)) {
            return new Receipt(RunProfile.of(batch.run), true, 0, List.of());
        }
        RunProfile run = rows.edit(RunTables.RUN, runId, () -> RunProfile.of(batch.run));
        UsageAggregator.migrate(rows, run);
        run.replayed = Boolean.TRUE.equals(batch.replay);
        long missed = batch.sequence - run.nextSequence.getOrDefault(batch.producer, 0L);
        if (missed < 0) {
            return new Receipt(run, true, 0, List.of());
        }
        run.nextSequence.put(batch.producer, batch.sequence + 1);
        if (run.nextSequence.size() > MAX_PRODUCERS) {
            run.nextSequence.remove(run.nextSequence.keySet().iterator().next());
        }
        run.losses.batches += missed;
        // Word of a driver's death is no sign of its life.
        if (run.heardAt == 0 || !isFromOutside(batch)) {
            run.heard(receivedAt);
        }
        BatchAggregator aggregator = new BatchAggregator(rows, run, receivedAt);
        batch.events.forEach(aggregator::apply);
        return new Receipt(run, false, missed, aggregator.samples);
    }

    static boolean isFromOutside(Batch batch) {
        return batch.events.stream()
                .anyMatch(event -> event instanceof ProgramExit exit && !exit.witness.equals(ProgramExit.DRIVER));
    }

    private void apply(Event event) {
        // An older listener leaves this to us, and to what is left of the text.
        EventCauses.match(event);
        if (event instanceof TaskEnds ends) {
            tasks.add(ends);
        } else if (event instanceof ShuffleRead read) {
            shuffles.read(read);
        } else if (event instanceof ShuffleWrite write) {
            shuffles.write(write);
        } else if (event instanceof ShuffleOrigin origin) {
            reruns.origin(origin);
        } else if (event instanceof SealReport report) {
            seals.report(report);
        } else if (event instanceof RowCountMismatch counts) {
            seals.miscount(counts);
        } else if (event instanceof CanaryFault fault) {
            seals.canary(fault);
        } else if (event instanceof QueryResult result) {
            ResultAggregator.result(rows, run, result).ifPresent(samples::add);
        } else if (event instanceof Heartbeat heartbeat) {
            heartbeat(heartbeat);
        } else if (event instanceof StageStart start) {
            stages.start(start);
        } else if (event instanceof StageEnd end) {
            StageProfile stage = stages.end(end);
            shuffles.stageEnded(end);
            seals.stageEnded(end);
            errors.stage(end);
            reruns.stageEnded(end, stage, attemptId -> stages.find(end.stageId, attemptId));
        } else if (event instanceof JobStart start) {
            timeline.advanceTo(start.time);
            work.jobStart(start);
        } else if (event instanceof JobEnd end) {
            timeline.advanceTo(end.time);
            work.jobEnd(end);
            faults.job(end);
            errors.job(end);
            reruns.jobEnded(end);
            seals.jobEnded(end);
        } else if (event instanceof SqlStart start) {
            work.sqlStart(start);
        } else if (event instanceof SqlEnd end) {
            work.sqlEnd(end);
            faults.query(end);
            errors.query(end);
        } else if (event instanceof SqlCosts costs) {
            work.sqlCosts(costs);
        } else if (event instanceof StreamStart start) {
            work.streamStart(start);
        } else if (event instanceof StreamProgress progress) {
            work.streamProgress(progress);
        } else if (event instanceof StreamEnd end) {
            work.streamEnd(end);
            errors.stream(end);
        } else if (event instanceof TaskFailure failure) {
            faults.task(failure);
            errors.task(failure);
            seals.taskFailed(failure);
        } else if (event instanceof GpuSample sample) {
            gpus.add(sample, receivedAt);
        } else if (event instanceof StackSamples stacks) {
            FlameAggregator.add(rows, run.runId, stacks);
        } else if (event instanceof ExecutorMemory memory) {
            executors.memory(memory);
        } else if (event instanceof ExecutorAdded added) {
            timeline.advanceTo(added.time);
            executors.added(added);
        } else if (event instanceof ExecutorRemoved removed) {
            timeline.advanceTo(removed.time);
            executors.removed(removed);
            faults.executor(removed);
            errors.executor(removed);
        } else if (event instanceof ResourceProfileAdded profile) {
            rows.edit(RunTables.RESOURCE_PROFILES, run.runId, ResourceProfiles::new)
                    .add(profile);
        } else if (event instanceof Environment environment) {
            rows.put(RunTables.ENVIRONMENT, run.runId, environment);
            UsageAggregator.size(run, environment);
            run.usesGpu |= RapidsPlugin.isEnabled(new SparkSettings(environment.settings));
        } else if (event instanceof ApplicationStart start) {
            run.describe(start.app);
            UsageAggregator.size(run, rows.get(RunTables.ENVIRONMENT, run.runId));
        } else if (event instanceof ApplicationEnd end) {
            timeline.advanceTo(end.time);
            end(end);
        } else if (event instanceof ProgramExit exit) {
            exit(exit);
        } else if (event instanceof LogEnd end) {
            run.losses.inLog = end.broken;
            run.markLost(false);
        }
    }

    private void end(ApplicationEnd end) {
        executors.endingAt(end.time);
        run.end(end.time);
        run.endAssumed = Boolean.TRUE.equals(end.assumed);
        run.awaitsExit = (Boolean.TRUE.equals(end.exitFollows) && run.exits.isEmpty()) || run.awaitsYarn();
        if (end.exitCode != null && end.exitCode != 0) {
            run.exited(ProgramExit.withCode(RunProfile.CONTEXT, end.time, end.exitCode));
        }
    }

    private void exit(ProgramExit exit) {
        if (exit.witness.equals(ProgramExit.DRIVER)) {
            // Time after its context's end is not the run's.
            timeline.advanceTo(requireNonNullElse(run.endTime, exit.time));
        } else if (!Set.of(ProgramExit.LAUNCHER, ProgramExit.CLUSTER).contains(exit.witness)) {
            return;
        } else if (run.state != RunProfile.State.ENDED) {
            // The process is gone, and its last batch never came.
            run.losses.batches = Math.max(1, run.losses.batches);
            timeline.advanceTo(run.heartbeat == null ? exit.time : run.appTime);
        }
        run.exited(exit);
    }

    private void heartbeat(Heartbeat heartbeat) {
        timeline.advanceTo(heartbeat.time);
        // The app's description is stored once, in the run.
        if (!heartbeat.app.name.isEmpty()) {
            run.describe(heartbeat.app);
            heartbeat.app = new AppInfo();
        }
        usage.heartbeat(heartbeat);
        run.heartbeat = heartbeat;
        run.heartbeatAt = receivedAt;
        run.losses.inListener = heartbeat.droppedTasks + heartbeat.droppedEvents + heartbeat.listenerErrors;
        run.losses.inSparkBus = heartbeat.busDroppedEvents;
        // A heartbeat can run ahead of buffered executor events, so it overrules them only when some are missing.
        if (!run.losses.none()) {
            executors.hold(heartbeat.executors, heartbeat.cores);
        }
    }

    /** What became of a batch. */
    public record Receipt(RunProfile run, boolean repeated, long missedBatches, List<ResultSample> samples) {}
}
