package io.embertap.eventlog;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.driver.plan.CostTracker;
import io.embertap.driver.plan.PlanNode;
import io.embertap.protocol.ApplicationEnd;
import io.embertap.protocol.Event;
import io.embertap.protocol.ExecutorMemory;
import io.embertap.protocol.JobStart;
import io.embertap.protocol.LogEnd;
import io.embertap.protocol.ResourceProfileAdded;
import io.embertap.protocol.SqlCosts;
import io.embertap.protocol.SqlEnd;
import io.embertap.protocol.SqlStart;
import io.embertap.protocol.StageEnd;
import io.embertap.protocol.StageStart;
import io.embertap.protocol.TaskColumn;
import io.embertap.protocol.TaskOutcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Turns each line of a log into the events that the listener would have sent for it. */
final class Translator {
    private static final String TASK_END = "SparkListenerTaskEnd";
    private static final String JOB = "job ";
    private static final int MAX_REMEMBERED_STAGES = 10_000;

    private final RunWriter run;
    private final Sequencer sequencer;
    private final TaskEndReader taskEnds = new TaskEndReader();
    private final CostTracker costs = new CostTracker();
    private final Map<Integer, Long> executionOfStage = new HashMap<>();
    private final Map<String, Map<String, Long>> peaks = new TreeMap<>();
    private final Map<String, Handler> handlers = new HashMap<>();
    private final NavigableSet<Long> rollovers = new TreeSet<>();
    private @Nullable ApplicationEnd appEnd;
    private long latestTime;

    /** Whether any line was an event that is used. */
    boolean sawSpark;

    Translator(RunWriter run) {
        this.run = run;
        sequencer = new Sequencer(this::emit);
        Handler version = line -> run.sparkVersion =
                line.has("Spark Version") ? CoreLines.name(line.path("Spark Version")) : run.sparkVersion;
        handlers.put("SparkListenerLogStart", version);
        handlers.put("DBCEventLoggingListenerMetadata", line -> {
            version.take(line);
            rollovers.add(Math.max(0L, line.path("Rollover Number").asInt()));
            run.databricks = true;
        });
        handlers.put("SparkListenerApplicationStart", this::applicationStart);
        handlers.put("SparkListenerApplicationEnd", this::applicationEnd);
        handlers.put(
                "SparkListenerEnvironmentUpdate",
                line -> run.environment = run.environment == null ? line : run.environment);
        handlers.put(
                "SparkListenerExecutorAdded",
                line -> sequencer.start(executor(line), CoreLines.executorAdded(line, time(line, "Timestamp"))));
        handlers.put(
                "SparkListenerExecutorRemoved",
                line -> sequencer.end(executor(line), CoreLines.executorRemoved(line, time(line, "Timestamp"))));
        handlers.put(
                "SparkListenerStageExecutorMetrics",
                line -> observe(
                        CoreLines.name(line.path("Executor ID")),
                        metric -> line.path("Executor Metrics").path(metric).asLong()));
        handlers.put("SparkListenerResourceProfileAdded", line -> {
            ResourceProfileAdded profile = CoreLines.resourceProfile(line);
            if (profile.resourceProfileId != 0) {
                run.add(profile);
            }
        });
        handlers.put("SparkListenerJobStart", this::jobStart);
        handlers.put(
                "SparkListenerJobEnd",
                line -> sequencer.end(
                        JOB + line.path("Job ID").asText(), CoreLines.jobEnd(line, time(line, "Completion Time"))));
        handlers.put("SparkListenerStageSubmitted", this::stageStart);
        handlers.put("SparkListenerStageCompleted", this::stageEnd);
        handlers.put("SparkListenerSQLExecutionStart", this::sqlStart);
        handlers.put(
                "SparkListenerSQLExecutionEnd",
                line -> sequencer.end("sql " + sqlId(line), SqlLines.end(line, time(line, "time"))));
        handlers.put(
                "SparkListenerSQLAdaptiveExecutionUpdate", line -> costs.planned(sqlId(line), SqlLines.plan(line)));
        handlers.put(
                "SparkListenerDriverAccumUpdates",
                line -> costs.measured(sqlId(line), SqlLines.driverTotals(line)::get));
        handlers.put(
                "StreamingQueryListener$QueryStartedEvent",
                line -> sequencer.start(stream(line), SqlLines.streamStart(line)));
        handlers.put("StreamingQueryListener$QueryProgressEvent", line -> run.add(SqlLines.streamProgress(line)));
        handlers.put(
                "StreamingQueryListener$QueryTerminatedEvent",
                line -> sequencer.end(stream(line), SqlLines.streamEnd(line)));
    }

    /** Returns false for a kind of event that is not used. Throws if the line is broken, before it has had any effect. */
    boolean translate(String type, String line) throws IOException {
        Handler handler = handlers.get(type.substring(type.lastIndexOf('.') + 1));
        if (type.equals(TASK_END)) {
            taskEnd(taskEnds.read(line));
        } else if (handler != null) {
            handler.take(JsonTrees.parse(line));
        } else {
            return false;
        }
        sawSpark = true;
        return true;
    }

    /** The app's end comes last, since the figures of tasks that end after it still count. */
    void finish(long broken) {
        sequencer.finish();
        costs.running().forEach(this::reportCosts);
        peaks.forEach((executorId, bytes) -> {
            ExecutorMemory memory = new ExecutorMemory();
            memory.executorId = executorId;
            memory.peaks = bytes;
            run.add(memory);
        });
        // Databricks ends a cluster without stopping its context.
        if (appEnd == null && run.isDatabricks()) {
            appEnd = new ApplicationEnd();
            appEnd.time = latestTime;
            appEnd.assumed = true;
        }
        if (appEnd != null) {
            run.add(appEnd);
        }
        LogEnd end = new LogEnd();
        // What is missing may well be what is broken.
        end.broken = Math.max(broken, missing());
        run.add(end);
        run.flush();
    }

    /** Databricks numbers its files from 0, and Spark ends every job as it stops. */
    private long missing() {
        long files = rollovers.isEmpty() ? 0 : rollovers.last() + 1 - rollovers.size();
        long jobEvents = sequencer.endsWithoutStart(JOB) + (appEnd == null ? 0 : sequencer.startsWithoutEnd(JOB));
        return files > 0 ? files : jobEvents + (run.wellIdentified() ? 0 : 1);
    }

    private void emit(Event event) {
        if (event instanceof SqlEnd end) {
            reportCosts(end.sqlId);
        }
        run.add(event);
    }

    private void reportCosts(long sqlId) {
        SqlCosts report = costs.end(sqlId);
        if (report != null) {
            run.add(report);
        }
    }

    private void applicationStart(JsonNode line) throws IOException {
        if (run.start != null && !line.path("App ID").equals(run.start.path("App ID"))) {
            throw new UncheckedIOException(
                    new IOException("it holds more than one application. Give each log its own file"));
        }
        time(line, "Timestamp");
        run.start = line;
    }

    private void applicationEnd(JsonNode line) {
        appEnd = new ApplicationEnd();
        appEnd.time = time(line, "Timestamp");
        appEnd.exitCode = line.path("ExitCode").isInt() ? line.path("ExitCode").intValue() : null;
    }

    private void taskEnd(TaskEndLine task) {
        long launch = task.get(TaskColumn.LAUNCH_TIME);
        if (!sequencer.isNew(
                task.get(TaskColumn.STAGE_ID), task.get(TaskColumn.TASK_ID), launch, task.get(TaskColumn.OUTCOME))) {
            return;
        }
        note(launch > 0 ? launch : null);
        run.addTask(task);
        observe(task.executorId, metric -> task.peaks.getOrDefault(metric, 0L));
        if (task.outcome() == TaskOutcome.FAILED || task.outcome() == TaskOutcome.RESUBMITTED) {
            run.addDetail(task.failure());
        }
    }

    private void jobStart(JsonNode line) throws IOException {
        JobStart job = CoreLines.jobStart(line, time(line, "Submission Time"));
        // Old logs give a stage no properties of its own.
        if (sequencer.start(JOB + job.jobId, job) && job.sqlId != null) {
            if (executionOfStage.size() > MAX_REMEMBERED_STAGES) {
                int oldestKept = job.stageIds.stream().min(Integer::compare).orElse(0) - MAX_REMEMBERED_STAGES / 2;
                executionOfStage.keySet().removeIf(stageId -> stageId < oldestKept);
            }
            for (Integer stageId : job.stageIds) {
                executionOfStage.put(stageId, job.sqlId);
            }
        }
    }

    private void stageStart(JsonNode line) throws IOException {
        StageStart stage = CoreLines.stageStart(line);
        stage.sqlId = stage.sqlId == null ? executionOfStage.get(stage.stageId) : stage.sqlId;
        note(stage.time);
        sequencer.start("stage " + stage.stageId + "." + stage.attemptId, stage);
    }

    private void stageEnd(JsonNode line) throws IOException {
        StageEnd stage = CoreLines.stageEnd(line);
        stage.submissionTime = JsonTrees.time(line.path("Stage Info").path("Submission Time"));
        note(stage.time);
        Long sqlId = executionOfStage.get(stage.stageId);
        if (sqlId != null) {
            costs.stageEnded(sqlId, stage.stageId, CoreLines.totals(line)::get);
        }
        sequencer.end("stage " + stage.stageId + "." + stage.attemptId, stage);
    }

    private void sqlStart(JsonNode line) throws IOException {
        List<PlanNode> plan = SqlLines.plan(line);
        SqlStart sql = SqlLines.start(line, plan, time(line, "time"));
        if (sequencer.start("sql " + sql.sqlId, sql)) {
            costs.planned(sql.sqlId, plan);
        }
    }

    private void observe(String executorId, ToLongFunction<String> metrics) {
        if (metrics.applyAsLong(ExecutorMemory.METRICS.get(0)) > 0) {
            Map<String, Long> known = peaks.computeIfAbsent(executorId, absent -> new TreeMap<>());
            ExecutorMemory.METRICS.stream()
                    .filter(metric -> metrics.applyAsLong(metric) > 0)
                    .forEach(metric -> known.merge(metric, metrics.applyAsLong(metric), Math::max));
        }
    }

    private long time(JsonNode line, String field) {
        Long time = JsonTrees.time(line.path(field));
        note(time);
        return time == null ? latestTime : time;
    }

    private void note(@Nullable Long time) {
        if (time != null) {
            latestTime = time;
            run.firstTime = run.firstTime == 0 ? time : Math.min(run.firstTime, time);
        }
    }

    private static String executor(JsonNode line) {
        return "executor " + CoreLines.name(line.path("Executor ID"));
    }

    private static String stream(JsonNode line) {
        return "stream " + CoreLines.name(line.path("runId"));
    }

    private static int sqlId(JsonNode line) throws IOException {
        return JsonTrees.id(line.path("executionId"));
    }

    private interface Handler {
        void take(JsonNode line) throws IOException;
    }
}
