package io.embertap.benchmarks.load;

import io.embertap.protocol.AppInfo;
import io.embertap.protocol.ApplicationEnd;
import io.embertap.protocol.ApplicationStart;
import io.embertap.protocol.Batch;
import io.embertap.protocol.ClusterManager;
import io.embertap.protocol.Environment;
import io.embertap.protocol.Event;
import io.embertap.protocol.ExecutorAdded;
import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.JobEnd;
import io.embertap.protocol.JobStart;
import io.embertap.protocol.ProgramExit;
import io.embertap.protocol.QueryResult;
import io.embertap.protocol.ResultDigest;
import io.embertap.protocol.RunKey;
import io.embertap.protocol.ShuffleRead;
import io.embertap.protocol.ShuffleWrite;
import io.embertap.protocol.SqlEnd;
import io.embertap.protocol.SqlStart;
import io.embertap.protocol.StageEnd;
import io.embertap.protocol.StageStart;
import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.TaskEnds;
import io.embertap.protocol.TaskFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Makes the batches that a driver's listener would send, from a seed, so that one process can stand for thousands of
 * drivers. It runs SQL jobs of two stages, whose tasks have the metrics of a scan and of a shuffle.
 */
public final class SyntheticApp {
    public static final long HEARTBEAT_MS = 5000;

    private static final int CORES = 4;
    private static final int PLAN_OPERATORS = 20;

    public final RunKey run;
    public final String runId;
    public final AppInfo info = new AppInfo();

    private final Random random;
    private final List<String> executorIds;
    private final int tasksPerStage;
    private List<Event> events = new ArrayList<>();
    private long time;
    private long sequence;
    private long tasks;
    private boolean checksShuffles;

    public SyntheticApp(RunKey run, long seed, int executors, int tasksPerStage) {
        this.run = run;
        this.tasksPerStage = tasksPerStage;
        runId = run.runId();
        random = new Random(seed);
        time = run.startTime;
        executorIds =
                IntStream.rangeClosed(1, executors).mapToObj(String::valueOf).toList();
        info.name = run.appId;
        info.workload = run.appId;
        info.sparkVersion = "4.3.0";
        info.labels = Map.of("team", "team-" + Math.floorMod(seed, 20), "namespace", "jobs");
        info.placement.manager = ClusterManager.KUBERNETES;
        info.placement.queue = "jobs";
        info.placement.driverInCluster = true;
        start();
    }

    public long tasks() {
        return tasks;
    }

    /** From now on each task comes with its digest, as with the shuffle check. */
    public SyntheticApp checkingShuffles() {
        checksShuffles = true;
        return this;
    }

    /** Moves the driver's clock. */
    public SyntheticApp pass(long millis) {
        time += millis;
        return this;
    }

    /** Ends so many more tasks, with the starts and ends of their stages and jobs. */
    public SyntheticApp work(int count) {
        for (long until = tasks + count; tasks < until; ) {
            int stageId = (int) (tasks / tasksPerStage);
            int done = (int) (tasks % tasksPerStage);
            if (done == 0) {
                startStage(stageId);
            }
            int ending = (int) Math.min(until - tasks, tasksPerStage - done);
            events.add(endTasks(stageId, done, ending));
            for (int index = done; checksShuffles && index < done + ending; index++) {
                SyntheticDigests shuffle = new SyntheticDigests(stageId / 2, tasksPerStage);
                add(scans(stageId) ? shuffle.write(index) : shuffle.read(index));
            }
            if (tasks % tasksPerStage == 0) {
                endStage(stageId);
            }
        }
        return this;
    }

    public SyntheticApp beat() {
        Heartbeat heartbeat = heartbeat();
        heartbeat.runningTasks = heartbeat.cores;
        heartbeat.sinceTaskMs = 0L;
        return add(heartbeat);
    }

    /** The heartbeat of an app that has waited so long for an executor. */
    public SyntheticApp starve(long millis) {
        Heartbeat heartbeat = heartbeat();
        heartbeat.pendingTasks = tasksPerStage;
        heartbeat.starvedMs = millis;
        return add(heartbeat);
    }

    /** Checks a shuffle of one map task and one reader, who may get other rows than were written. */
    public SyntheticApp shuffle(int shuffleId, boolean damaged) {
        ShuffleWrite write = new ShuffleWrite();
        write.shuffleId = shuffleId;
        write.rows = new long[] {2};
        write.sums = new long[] {42};
        ShuffleRead read = new ShuffleRead();
        read.shuffleId = shuffleId;
        read.endMap = 1;
        read.endPartition = 1;
        read.mapIdRanges = new long[] {0, 1};
        read.rows = 2;
        read.sum = damaged ? 41 : 42;
        return add(write).add(read);
    }

    /** Reports the result of a query that any app may run on the same input. */
    public SyntheticApp result(String query, long digest) {
        QueryResult result = new QueryResult();
        result.time = time;
        result.queryKey = query;
        result.inputKey = "input";
        result.digest = new ResultDigest();
        result.digest.rows = 1;
        result.digest.exact = digest;
        return add(result);
    }

    public SyntheticApp end() {
        ApplicationEnd end = new ApplicationEnd();
        end.time = time;
        return add(end);
    }

    /** Ends it, and says that its program succeeded. */
    public SyntheticApp succeed() {
        return end().add(ProgramExit.withCode(ProgramExit.DRIVER, time, 0));
    }

    /** Ends it with a task that ran out of heap, of which its program died. */
    public SyntheticApp runOutOfHeap() {
        TaskFailure failure = new TaskFailure();
        failure.stageId = (int) (tasks / tasksPerStage);
        failure.taskId = tasks;
        failure.executorId = executorIds.get(0);
        failure.cause = OutOfMemoryError.class.getName();
        failure.message = failure.cause + ": Java heap space";
        ProgramExit exit = ProgramExit.withCode(ProgramExit.DRIVER, time, 1);
        exit.error = failure.message + "\n\tmost recent failure";
        return add(failure).end().add(exit);
    }

    /** Takes what has happened since the last batch. */
    public Batch batch() {
        Batch batch = Batch.of(run, "synthetic", sequence++, events);
        events = new ArrayList<>();
        return batch;
    }

    private SyntheticApp add(Event event) {
        events.add(event);
        return this;
    }

    private Heartbeat heartbeat() {
        Heartbeat heartbeat = new Heartbeat();
        heartbeat.time = time;
        heartbeat.intervalMs = HEARTBEAT_MS;
        heartbeat.app = info;
        heartbeat.executors = executorIds.size();
        heartbeat.cores = CORES * executorIds.size();
        return heartbeat;
    }

    private void start() {
        ApplicationStart start = new ApplicationStart();
        start.app = info;
        Environment environment = new Environment();
        environment.settings = Map.of(
                "spark.master",
                "k8s://https://kubernetes",
                "spark.executor.instances",
                String.valueOf(executorIds.size()),
                "spark.executor.cores",
                String.valueOf(CORES),
                "spark.executor.memory",
                "8g");
        add(start).add(environment);
        for (String id : executorIds) {
            ExecutorAdded added = new ExecutorAdded();
            added.time = time;
            added.executorId = id;
            added.host = "node-" + id;
            added.cores = CORES;
            add(added);
        }
    }

    private void startStage(int stageId) {
        StageStart stage = new StageStart();
        stage.time = time;
        stage.stageId = stageId;
        stage.numTasks = tasksPerStage;
        stage.sqlId = (long) (stageId / 2);
        stage.name = "save at Report.scala:42";
        if (scans(stageId)) {
            startJob(stageId);
            stage.shuffleId = stageId / 2;
            stage.parts = List.of("MapPartitionsRDD", "Exchange", "FileScanRDD");
        } else {
            stage.parentIds = List.of(stageId - 1);
            stage.parts = List.of("MapPartitionsRDD", "ShuffledRowRDD");
        }
        add(stage);
    }

    private void startJob(int firstStageId) {
        JobStart job = new JobStart();
        job.time = time;
        job.jobId = firstStageId / 2;
        job.sqlId = (long) job.jobId;
        job.stageIds = List.of(firstStageId, firstStageId + 1);
        SqlStart sql = new SqlStart();
        sql.time = time;
        sql.sqlId = job.jobId;
        for (int depth = 0; depth < PLAN_OPERATORS; depth++) {
            SqlStart.Operator operator = new SqlStart.Operator();
            operator.name = depth % 2 == 0 ? "Project" : "HashAggregate";
            operator.depth = depth;
            sql.plan.add(operator);
        }
        add(sql).add(job);
    }

    private void endStage(int stageId) {
        StageEnd stage = new StageEnd();
        stage.time = time;
        stage.stageId = stageId;
        stage.numTasks = tasksPerStage;
        add(stage);
        if (!scans(stageId)) {
            JobEnd job = new JobEnd();
            job.time = time;
            job.jobId = stageId / 2;
            SqlEnd sql = new SqlEnd();
            sql.time = time;
            sql.sqlId = job.jobId;
            sql.failed = false;
            add(job).add(sql);
        }
    }

    private TaskEnds endTasks(int stageId, int firstIndex, int count) {
        TaskEnds ends = new TaskEnds(count, executorIds);
        for (int task = 0; task < count; task++) {
            long[] row = SyntheticTasks.row(random, scans(stageId), time);
            row[TaskColumn.STAGE_ID.slot()] = stageId;
            row[TaskColumn.TASK_ID.slot()] = tasks++;
            row[TaskColumn.INDEX.slot()] = (long) firstIndex + task;
            row[TaskColumn.PARTITION.slot()] = (long) firstIndex + task;
            row[TaskColumn.EXECUTOR.slot()] = random.nextInt(executorIds.size());
            ends.setRow(task, row);
        }
        return ends;
    }

    private static boolean scans(int stageId) {
        return stageId % 2 == 0;
    }
}
