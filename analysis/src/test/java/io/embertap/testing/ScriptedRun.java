package io.embertap.testing;

import static io.embertap.driver.config.Sizes.GIB;
import static io.embertap.protocol.TaskColumn.DURATION;
import static io.embertap.protocol.TaskColumn.EXECUTOR;
import static io.embertap.protocol.TaskColumn.EXECUTOR_RUN_TIME;
import static io.embertap.protocol.TaskColumn.LAUNCH_TIME;
import static io.embertap.protocol.TaskColumn.OUTCOME;
import static io.embertap.protocol.TaskColumn.STAGE_ID;

import io.embertap.analysis.LogAnalysis;
import io.embertap.analysis.store.MemoryStore;
import io.embertap.api.AppDetail;
import io.embertap.driver.app.AppDescriber;
import io.embertap.driver.app.Platform;
import io.embertap.driver.config.SparkSettings;
import io.embertap.driver.text.Credentials;
import io.embertap.driver.text.EventScrubber;
import io.embertap.driver.text.Scrubber;
import io.embertap.driver.text.TextMode;
import io.embertap.profile.ClusterDescription;
import io.embertap.profile.Machine;
import io.embertap.protocol.ApplicationEnd;
import io.embertap.protocol.ApplicationStart;
import io.embertap.protocol.Environment;
import io.embertap.protocol.Event;
import io.embertap.protocol.ExecutorAdded;
import io.embertap.protocol.ExecutorMemory;
import io.embertap.protocol.ExecutorRemoved;
import io.embertap.protocol.GpuSample;
import io.embertap.protocol.JobEnd;
import io.embertap.protocol.JobStart;
import io.embertap.protocol.ProgramExit;
import io.embertap.protocol.ResourceProfileAdded;
import io.embertap.protocol.RunKey;
import io.embertap.protocol.RunOutcome;
import io.embertap.protocol.SqlCosts;
import io.embertap.protocol.SqlEnd;
import io.embertap.protocol.SqlStart;
import io.embertap.protocol.StageEnd;
import io.embertap.protocol.StageStart;
import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.TaskEnds;
import io.embertap.protocol.TaskFailure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A made-up run, scheduled as Spark would and scrubbed as the listener would. By default it has 4 executors of 4 cores on YARN. */
public final class ScriptedRun {
    public static final List<String> SHUFFLE = List.of("ShuffledRowRDD");
    public static final List<String> JOIN = List.of("ShuffledRowRDD", "ZippedPartitionsRDD2");
    public static final List<String> SCAN = List.of("FileScanRDD");

    private final Map<String, String> settings =
            new HashMap<>(Map.of("spark.master", "yarn", "spark.app.name", "etl", "spark.executor.memory", "8g"));
    private final List<Event> events = new ArrayList<>();
    private ClusterDescription cluster = ClusterDescription.NONE;
    private String version = "3.5.5";
    private int executors = 4;
    private int cores = 4;
    private long start = SampleLog.START;
    private long now = start;
    private int stages;
    private long sqlId;
    private int profileId;
    private Long driverHeapBytes;

    public ScriptedRun set(String... keysAndValues) {
        for (int index = 0; index < keysAndValues.length; index += 2) {
            settings.put(keysAndValues[index], keysAndValues[index + 1]);
        }
        return this;
    }

    public ScriptedRun rapids(String jarVersion) {
        return set(
                "spark.plugins",
                "com.nvidia.spark.SQLPlugin",
                "spark.executor.extraClassPath",
                "/opt/rapids-4-spark_2.12-" + jarVersion + ".jar");
    }

    public ScriptedRun version(String sparkVersion) {
        version = sparkVersion;
        return this;
    }

    public ScriptedRun executors(int count, int coresEach) {
        executors = count;
        cores = coresEach;
        return this;
    }

    public ScriptedRun onNodes(String platform, int nodeCores, long memoryBytes, int gpus) {
        Machine node = new Machine(null, nodeCores, memoryBytes, null, gpus, gpus == 0 ? null : 24 * GIB);
        return on(new ClusterDescription(
                platform == null ? null : Platform.named(platform).orElseThrow(),
                node,
                node,
                null,
                Set.of(),
                List.of()));
    }

    public ScriptedRun on(ClusterDescription description) {
        cluster = description;
        return this;
    }

    public ScriptedRun onDay(int day) {
        start += Duration.ofDays(day).toMillis();
        now = start;
        return this;
    }

    public ScriptedRun stage(int tasks, List<String> parts, long runMs, Map<TaskColumn, Long> values) {
        return stage(tasks, parts, task -> with(values, runMs));
    }

    /** Task {@code n} is counted to executor {@code n % executors}. */
    public ScriptedRun stage(int tasks, List<String> parts, IntFunction<Map<TaskColumn, Long>> values) {
        FakeDriver driver = new FakeDriver(RunKey.of("prod", "app", null, start), () -> now, (key, batch) -> {});
        StageStart begin = driver.stageStart(stages, tasks, parts);
        begin.resourceProfileId = profileId;
        begin.sqlId = sqlId;
        TaskEnds ends = new TaskEnds(
                tasks, IntStream.range(0, executors).mapToObj(String::valueOf).toList());
        PriorityQueue<Long> freeAt = new PriorityQueue<>(Collections.nCopies(executors * cores, now));
        for (int task = 0; task < tasks; task++) {
            Map<TaskColumn, Long> row = new HashMap<>(values.apply(task));
            long launch = freeAt.remove();
            long duration = row.get(EXECUTOR_RUN_TIME);
            row.putAll(Map.of(
                    STAGE_ID,
                    (long) stages,
                    EXECUTOR,
                    (long) task % executors,
                    LAUNCH_TIME,
                    launch,
                    DURATION,
                    duration));
            row.putIfAbsent(OUTCOME, 0L);
            for (Map.Entry<TaskColumn, Long> value : row.entrySet()) {
                ends.set(value.getKey(), task, value.getValue());
            }
            freeAt.add(launch + duration);
            now = Math.max(now, launch + duration);
        }
        StageEnd end = driver.stageEnd(stages++, tasks);
        end.failed = Arrays.stream(ends.column(OUTCOME)).anyMatch(outcome -> outcome != 0);
        return add(begin, ends, end);
    }

    /** A stage with nothing wrong, that keeps every core busy for 200 s. */
    public ScriptedRun work() {
        return work(Map.of());
    }

    public ScriptedRun work(Map<TaskColumn, Long> values) {
        return stage(10 * executors * cores, List.of(), 20_000, values);
    }

    public ScriptedRun pause(long millis) {
        now += millis;
        return this;
    }

    public ScriptedRun peak(String executorId, String metric, long bytes) {
        ExecutorMemory memory = new ExecutorMemory();
        memory.executorId = executorId;
        memory.peaks.put(metric, bytes);
        return add(memory);
    }

    public ScriptedRun heapPeak(long bytes) {
        return peak("0", "JVMHeapMemory", bytes);
    }

    public ScriptedRun taskFails(String cause, String message) {
        TaskFailure failure = new TaskFailure();
        failure.stageId = stages - 1;
        failure.cause = cause;
        failure.message = cause + ": " + message;
        return add(failure);
    }

    public ScriptedRun executorDies(String reason) {
        ExecutorRemoved removed = new ExecutorRemoved();
        removed.time = now;
        removed.executorId = "0";
        removed.reason = reason;
        return add(removed);
    }

    public ScriptedRun jobFails(String message) {
        JobEnd end = new JobEnd();
        end.time = now;
        end.fail(message);
        return add(end);
    }

    /** The program's own end: a success, unless it has an error to die of. */
    public ScriptedRun exits(String error) {
        ProgramExit exit = new ProgramExit();
        exit.time = now;
        exit.outcome = error == null ? RunOutcome.SUCCEEDED : RunOutcome.FAILED;
        exit.error = error;
        return add(exit);
    }

    public ScriptedRun driverStartedWith(long heapBytes) {
        driverHeapBytes = heapBytes;
        return this;
    }

    /** The stages that follow run under a resource profile with these amounts, in MiB. */
    public ScriptedRun underProfile(Map<String, Long> amounts, Double taskCpus) {
        return add(ResourceProfileAdded.of(++profileId, amounts::get, taskCpus));
    }

    public ScriptedRun query(Consumer<SqlCosts> facts) {
        SqlCosts costs = new SqlCosts();
        facts.accept(costs);
        return add(costs);
    }

    /** A query of one stage, whose plan is a chain of operators from its result down to its input. */
    public ScriptedRun sql(String description, long runMs, Map<TaskColumn, Long> values, SqlCosts.Node... chain) {
        SqlStart begin = new SqlStart();
        SqlCosts costs = new SqlCosts();
        SqlEnd end = new SqlEnd();
        begin.sqlId = ++sqlId;
        costs.sqlId = sqlId;
        end.sqlId = sqlId;
        begin.time = now;
        begin.description = description;
        for (SqlCosts.Node node : chain) {
            SqlStart.Operator planned = new SqlStart.Operator();
            planned.name = node.name;
            planned.depth = begin.plan.size();
            node.depth = planned.depth;
            node.stageIds = List.of(stages);
            begin.plan.add(planned);
            costs.plan.add(node);
        }
        JobStart job = new JobStart();
        JobEnd done = new JobEnd();
        job.time = now;
        job.jobId = (int) sqlId;
        job.sqlId = sqlId;
        job.stageIds = List.of(stages);
        add(begin, job).stage(executors * cores, SCAN, runMs, values);
        done.jobId = job.jobId;
        done.time = now;
        end.time = now;
        end.failed = false;
        return add(done, end, costs);
    }

    public static SqlCosts.Node operator(String name, long rows) {
        SqlCosts.Node node = new SqlCosts.Node();
        node.name = name;
        node.rows = rows;
        return node;
    }

    public static SqlCosts.Node python(String function, long rows) {
        SqlCosts.Node node = operator("BatchEvalPython", rows);
        node.functions = List.of(function);
        return node;
    }

    public static SqlCosts.Node scan(String path, long rows, long timeMs) {
        SqlCosts.Node node = operator("Scan parquet", rows);
        node.location = path;
        node.bytes = 100 * rows;
        node.timeMs = timeMs;
        return node;
    }

    /** Samples of one GPU, of 5 s each, while the latest stage ran. */
    public ScriptedRun gpu(int samples, Integer percent, String... throttledBy) {
        for (int index = 0; index < samples; index++) {
            add(gpuSample("0", stages - 1, percent, throttledBy));
        }
        return this;
    }

    public static GpuSample gpuSample(String executorId, int stageId, Integer percent, String... throttledBy) {
        GpuSample sample = new GpuSample();
        sample.executorId = executorId;
        sample.uuid = "GPU-a";
        sample.assigned = true;
        sample.intervalMs = 5000;
        sample.utilizationPercent = percent;
        sample.throttledBy = List.of(throttledBy);
        sample.stages.add(new GpuSample.Stage());
        sample.stages.get(0).stageId = stageId;
        return sample;
    }

    public static Map<TaskColumn, Long> with(Map<TaskColumn, Long> values, long runMs) {
        Map<TaskColumn, Long> all = new HashMap<>(values);
        all.put(EXECUTOR_RUN_TIME, runMs);
        return all;
    }

    public AppDetail profile() {
        LogAnalysis analysis = new LogAnalysis(cluster, new MemoryStore());
        analysis.accept(key(), events());
        LogAnalysis.Result result = analysis.finish();
        return AppDetail.of(result.profile(), result.findings(), null);
    }

    public RunKey key() {
        return RunKey.of("prod", "app-" + start, null, start);
    }

    /** The whole run, from its start to its end. */
    public List<Event> events() {
        Scrubber scrubber = new Scrubber(TextMode.of(new SparkSettings(settings)), Credentials.in(settings));
        ApplicationStart begin = new ApplicationStart();
        begin.app = AppDescriber.describe(new SparkSettings(settings), version, scrubber);
        Environment environment = new Environment();
        environment.settings = settings;
        environment.driverHeapBytes = driverHeapBytes;
        List<Event> all = new ArrayList<>(List.of(begin, environment));
        for (int id = 0; id < executors; id++) {
            ExecutorAdded added = new ExecutorAdded();
            added.time = start;
            added.executorId = String.valueOf(id);
            added.host = "node-" + id;
            added.cores = cores;
            all.add(added);
        }
        JobEnd done = new JobEnd();
        ApplicationEnd end = new ApplicationEnd();
        done.time = now;
        end.time = now;
        all.addAll(events);
        all.addAll(List.of(done, end));
        EventScrubber.scrub(all, scrubber);
        return all;
    }

    private ScriptedRun add(Event... more) {
        events.addAll(List.of(more));
        return this;
    }
}
