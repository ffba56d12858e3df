package io.embertap.testing;

import io.embertap.driver.app.CheckStates;
import io.embertap.driver.config.Sizes;
import io.embertap.driver.text.Credentials;
import io.embertap.driver.text.EventScrubber;
import io.embertap.driver.text.Scrubber;
import io.embertap.driver.text.TextMode;
import io.embertap.protocol.AppInfo;
import io.embertap.protocol.ApplicationEnd;
import io.embertap.protocol.ApplicationStart;
import io.embertap.protocol.Batch;
import io.embertap.protocol.BatchCodec;
import io.embertap.protocol.ClusterManager;
import io.embertap.protocol.Environment;
import io.embertap.protocol.Event;
import io.embertap.protocol.ExecutorAdded;
import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.JobEnd;
import io.embertap.protocol.JobStart;
import io.embertap.protocol.Placement;
import io.embertap.protocol.ProgramExit;
import io.embertap.protocol.RunKey;
import io.embertap.protocol.RunOutcome;
import io.embertap.protocol.StageEnd;
import io.embertap.protocol.StageStart;
import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.TaskEnds;
import io.embertap.protocol.TaskOutcome;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.LongSupplier;

/** Sends what a Spark driver's listener would, for cases that need an exact clock or exact figures. */
public final class FakeDriver {
    public static final long HEARTBEAT_MS = 5000;

    public final RunKey run;
    public final AppInfo app = new AppInfo();

    /** What its next heartbeat will say. */
    public final Heartbeat state = new Heartbeat();

    /** How far this driver's clock is ahead. */
    public long skewMs;

    private final LongSupplier clock;
    private final BiConsumer<String, byte[]> topic;

    private Long starvedSince;
    private Long lastTaskAt;
    private long sequence;
    private long nextTaskId;
    private byte[] lastBatch;

    public FakeDriver(RunKey run, LongSupplier clock, BiConsumer<String, byte[]> topic) {
        this.run = run;
        this.clock = clock;
        this.topic = topic;
        app.name = run.appId;
        app.workload = run.appId;
        app.shuffleCheck = CheckStates.ON;
        app.placement.manager = ClusterManager.KUBERNETES;
        app.placement.queue = "default";
        app.placement.driverInCluster = true;
        app.placement.executor = new Placement.Resources();
        app.placement.executor.cores = 2.0;
        app.placement.executor.podMemoryBytes = 1408 * Sizes.MIB;
    }

    public String runId() {
        return run.runId();
    }

    public FakeDriver start(Map<String, String> settings) {
        ApplicationStart start = new ApplicationStart();
        start.app = app;
        Environment environment = new Environment();
        environment.settings = settings;
        send(start, environment);
        return this;
    }

    public FakeDriver starve(int pendingTasks) {
        starvedSince = clock.getAsLong();
        state.executors = 0;
        state.runningTasks = 0;
        state.pendingTasks = pendingTasks;
        return this;
    }

    public FakeDriver work() {
        starvedSince = null;
        state.executors = 1;
        state.runningTasks = 2;
        state.pendingTasks = 0;
        return this;
    }

    public void idle() {
        work();
        state.runningTasks = 0;
    }

    public void jamBus() {
        state.stale = true;
    }

    public void heartbeat() {
        long now = clock.getAsLong();
        lastTaskAt = state.runningTasks > 0 ? Long.valueOf(now) : lastTaskAt;
        state.time = time();
        state.intervalMs = HEARTBEAT_MS;
        state.app = app;
        state.starvedMs = starvedSince == null ? null : now - starvedSince;
        state.sinceTaskMs = lastTaskAt == null ? null : now - lastTaskAt;
        send(state);
    }

    public void addExecutor(int cores) {
        ExecutorAdded added = new ExecutorAdded();
        added.time = time();
        added.executorId = "1";
        added.host = "node-a";
        added.cores = cores;
        send(added);
    }

    /** A whole stage, whose tasks have the values that the function gives for each index. */
    public void stage(int stageId, int tasks, List<String> parts, IntFunction<Map<TaskColumn, Long>> values) {
        send(stageStart(stageId, tasks, parts), tasks(stageId, tasks, values), stageEnd(stageId, tasks));
    }

    public void stage(int stageId, int tasks, long runTimeMs) {
        stage(stageId, tasks, List.of(), task -> Map.of(TaskColumn.EXECUTOR_RUN_TIME, runTimeMs));
    }

    public StageStart stageStart(int stageId, int tasks, List<String> parts) {
        StageStart start = new StageStart();
        start.time = time();
        start.stageId = stageId;
        start.numTasks = tasks;
        start.parts = parts;
        return start;
    }

    public StageEnd stageEnd(int stageId, int tasks) {
        StageEnd end = new StageEnd();
        end.time = time();
        end.stageId = stageId;
        end.numTasks = tasks;
        return end;
    }

    public TaskEnds tasks(int stageId, int count, IntFunction<Map<TaskColumn, Long>> values) {
        TaskEnds ends = new TaskEnds(count, List.of("1"));
        for (int task = 0; task < count; task++) {
            Map<TaskColumn, Long> given = values.apply(task);
            long duration = given.getOrDefault(TaskColumn.EXECUTOR_RUN_TIME, 0L);
            ends.set(TaskColumn.STAGE_ID, task, stageId);
            ends.set(TaskColumn.STAGE_ATTEMPT_ID, task, 0);
            ends.set(TaskColumn.TASK_ID, task, nextTaskId++);
            ends.set(TaskColumn.EXECUTOR, task, 0);
            ends.set(TaskColumn.OUTCOME, task, TaskOutcome.SUCCEEDED.code);
            ends.set(TaskColumn.LAUNCH_TIME, task, time() - duration);
            ends.set(TaskColumn.DURATION, task, duration);
            for (Map.Entry<TaskColumn, Long> value : given.entrySet()) {
                ends.set(value.getKey(), task, value.getValue());
            }
        }
        return ends;
    }

    /** One map task writes two rows with a digest of 42, and one reduce task reads two with the given digest. */
    public void shuffle(int shuffleId, long digestRead) {
        send(Digests.write(shuffleId, 0, 7, 2, 42), Digests.read(shuffleId, 1, 2, digestRead, 7, 8));
    }

    public void end() {
        ApplicationEnd end = new ApplicationEnd();
        end.time = time();
        send(end);
    }

    public void loseBatch() {
        sequence++;
    }

    public void repeatBatch() {
        topic.accept(runId(), lastBatch);
    }

    public void send(Event... events) {
        lastBatch = BatchCodec.encode(Batch.of(run, "producer", sequence++, List.of(events)));
        repeatBatch();
    }

    private long time() {
        return clock.getAsLong() + skewMs;
    }

    /** A job of one stage. It fails if it has an error, which is the text that a driver would see. */
    public void job(int id, String error) {
        JobStart start = new JobStart();
        start.time = time();
        start.jobId = id;
        start.stageIds = List.of(id);
        StageEnd stage = stageEnd(id, 0);
        stage.failed = error != null;
        JobEnd end = new JobEnd();
        end.time = time();
        end.jobId = id;
        if (error != null) {
            end.fail(error);
        }
        sendMasked(start, stageStart(id, 0, List.of()), stage, end);
    }

    /** Stops its context, as a listener that will tell of the exit does. */
    public void stop() {
        ApplicationEnd end = new ApplicationEnd();
        end.time = time();
        end.exitFollows = true;
        send(end);
    }

    public void exit(RunOutcome outcome, String error) {
        ProgramExit exit = new ProgramExit();
        exit.time = time();
        exit.outcome = outcome;
        exit.error = error;
        sendMasked(exit);
    }

    /** What its launcher or its cluster says of it. */
    public void witness(ProgramExit exit) {
        topic.accept(runId(), BatchCodec.encode(Batch.of(run, exit.witness, 0, List.of(exit))));
    }

    public void sendMasked(Event... events) {
        EventScrubber.scrub(List.of(events), new Scrubber(TextMode.MASKED, Credentials.in(Map.of())));
        send(events);
    }
}
