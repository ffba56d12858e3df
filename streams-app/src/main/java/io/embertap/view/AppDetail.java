package io.embertap.view;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.embertap.analysis.aggregate.RunTables;
import io.embertap.analysis.aggregate.StoredProfile;
import io.embertap.finding.Evidence;
import io.embertap.finding.Finding;
import io.embertap.profile.Activity;
import io.embertap.profile.ExecutorProfile;
import io.embertap.profile.Flames;
import io.embertap.profile.GpuReadings;
import io.embertap.profile.GpuUsage;
import io.embertap.profile.JobProfile;
import io.embertap.profile.RunProfile;
import io.embertap.profile.Sketch;
import io.embertap.profile.SqlProfile;
import io.embertap.profile.StageProfile;
import io.embertap.profile.StreamProfile;
import io.embertap.profile.TaskTotals;
import io.embertap.profile.Timeline;
import io.embertap.protocol.Environment;
import io.embertap.protocol.TaskColumn;
import io.embertap.tuning.rule.Advice;
import io.embertap.tuning.rule.Footprint;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.shape.Shape;
import io.embertap.tuning.whatif.WhatIf;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A run in full. Fields are named one by one, so that a change to the stored model cannot change the API. */
public final class AppDetail {
    private static final List<Duration> WINDOWS =
            List.of(Duration.ofMinutes(1), Duration.ofMinutes(5), Duration.ofMinutes(15));

    /** Plans are the bulk of a long-lived app's answer. */
    private static final int PLANS_SHOWN = 20;

    private AppDetail() {}

    public static ObjectNode of(StoredProfile profile, List<Finding> findings) {
        Environment environment = profile.environment();
        RunProfile run = profile.run();
        long latest = run.endTime == null ? run.appTime : run.endTime;
        List<StageProfile> stages = profile.stages();
        List<JobProfile> jobs = profile.jobs();
        List<SqlProfile> executions = profile.sqlExecutions();
        Map<Integer, List<StageProfile>> attempts =
                stages.stream().collect(Collectors.groupingBy(stage -> stage.stageId));
        Endings endings = new Endings(run, jobs, attempts);
        TunedRun tuned = environment == null ? null : new TunedRun(profile, environment);
        Evidence parts = new Evidence()
                .with("dropped", dropped(run, stages.size(), jobs.size(), executions.size()))
                .with("jobTimeMs", Work.jobTimeMs(jobs, endings, latest))
                .with("findings", findings)
                .with("recommendations", profile.advice().recommendations())
                .with("whatIf", tuned == null ? null : WhatIf.of(tuned))
                .with("resources", tuned == null ? null : resources(tuned))
                .with("gpuDevices", GpuDevice.of(run, profile.gpuUsage(), GpuUsage.MAX_DEVICES))
                .with("stages", stages.stream().map(AppDetail::stage).toList())
                .with(
                        "executors",
                        profile.executors().stream().map(AppDetail::executor).toList())
                .with(
                        "jobs",
                        jobs.stream()
                                .map(job -> job(job, endings.of(job), attempts))
                                .toList())
                .with("sqlExecutions", sqlExecutions(executions, endings, stages))
                .with("dataSources", Work.dataSources(executions))
                .with(
                        "streams",
                        profile.streams().stream().map(AppDetail::stream).toList())
                .with("failures", new TreeMap<>(profile.failures().byCause).values())
                .with("flames", flames(profile.flames()))
                .with("setup", Setup.of(run, environment))
                .with("windows", windows(profile))
                .with("timeline", timeline(profile.timeline()))
                .with("environment", environment == null ? null : environment(environment));
        return Json.object(AppSummary.of(profile)).setAll(Json.object(parts.build()));
    }

    /** How many are counted in the totals, and no longer listed. */
    private static Map<String, Object> dropped(RunProfile run, int stages, int jobs, int executions) {
        return new Evidence()
                .with("stages", Math.max(0, run.stages.started - stages))
                .with("jobs", Math.max(0, run.jobs.started - jobs))
                .with(
                        "sqlExecutions",
                        Math.max(0, run.rowsAdmitted.getOrDefault(RunTables.SQL.name(), 0L) - executions))
                .build();
    }

    private static Map<String, Object> resources(TunedRun run) {
        Shape shape = run.shape;
        Footprint executor = Footprint.ofExecutor(run, new Advice(run));
        return new Evidence()
                .with("manager", shape.manager().id())
                .with("executors", shape.executors())
                .with("executorCores", shape.executorCores())
                .with("executorGpus", shape.executorGpus())
                .with("executorHeapBytes", executor.heap)
                .with("executorMemoryBytes", executor.total())
                .with("hosts", shape.hosts())
                .with("executorsPerHost", shape.executorsPerHost())
                .with("ephemeralNodes", shape.ephemeralNodes())
                .with("worker", shape.worker())
                .with("workers", shape.workers())
                .with("notes", shape.notes())
                .build();
    }

    private static Map<String, Object> stage(StageProfile stage) {
        Map<String, Sketch.Quantiles> quantiles = new LinkedHashMap<>();
        for (TaskColumn column : StageProfile.SKETCHED) {
            if (stage.sketches.containsKey(column.wireName)) {
                quantiles.put(TaskFigures.nameOf(column), stage.quantiles(column));
            }
        }
        Evidence fields = new Evidence()
                .with("stageId", stage.stageId)
                .with("attemptId", stage.attemptId)
                .with("status", stage.status)
                .with("name", stage.name)
                .with("numTasks", stage.numTasks)
                .with("submissionTime", stage.submissionTime)
                .with("completionTime", stage.completionTime)
                .with("durationMs", between(stage.submissionTime, stage.completionTime))
                .with("error", stage.error)
                .with("sqlId", stage.sqlId)
                .with("parentIds", stage.parentIds);
        return withTotals(fields, stage.totals, stage.gpuReadings)
                .with("quantiles", quantiles)
                .with("slowestTask", stage.slowTasks.isEmpty() ? null : stage.slowTasks.get(0))
                .build();
    }

    private static Map<String, Object> executor(ExecutorProfile executor) {
        Evidence fields = new Evidence()
                .with("executorId", executor.executorId)
                .with("host", executor.host)
                .with("cores", executor.cores)
                .with("gpus", executor.gpus)
                .with("addTime", executor.addTime)
                .with("removeTime", executor.removeTime)
                .with("removeReason", executor.removeReason)
                .with("peakMemory", executor.peakMemory);
        return withTotals(fields, executor.totals).build();
    }

    private static Evidence withTotals(Evidence fields, TaskTotals totals) {
        return withTotals(fields, totals, null);
    }

    private static Evidence withTotals(Evidence fields, TaskTotals totals, @Nullable GpuReadings readings) {
        TaskFigures.of(totals).forEach(fields::with);
        Map<String, Long> gpu = TaskFigures.gpu(totals, readings);
        return fields.with("gpu", gpu.isEmpty() ? null : gpu);
    }

    private static @Nullable Long between(@Nullable Long start, @Nullable Long end) {
        return start == null || end == null ? null : Math.max(0, end - start);
    }

    /** A job lists the stages that it skipped too, which an earlier job ran. */
    private static Map<String, Object> job(
            JobProfile job, Endings.Ending end, Map<Integer, List<StageProfile>> attempts) {
        TaskTotals totals = Work.sum(job.stageIds.stream()
                .flatMap(stageId -> attempts.getOrDefault(stageId, List.of()).stream())
                .filter(stage -> stage.submissionTime == null || stage.submissionTime >= job.submissionTime));
        Evidence fields = new Evidence()
                .with("jobId", job.jobId)
                .with("status", end.status())
                .with("description", job.description)
                .with("sqlId", job.sqlId)
                .with("stageIds", job.stageIds)
                .with("submissionTime", job.submissionTime)
                .with("completionTime", end.time())
                .with("durationMs", between(job.submissionTime, end.time()))
                .with("error", end.error());
        return withTotals(fields, totals).build();
    }

    private static List<Map<String, Object>> sqlExecutions(
            List<SqlProfile> executions, Endings endings, List<StageProfile> stages) {
        Map<Long, List<StageProfile>> byExecution =
                stages.stream().collect(Collectors.groupingBy(stage -> Objects.requireNonNullElse(stage.sqlId, -1L)));
        List<Map<String, Object>> shown = new ArrayList<>();
        for (SqlProfile sql : executions) {
            Endings.Ending end = endings.of(sql);
            boolean withPlan = executions.size() - shown.size() <= PLANS_SHOWN;
            Evidence fields = new Evidence()
                    .with("sqlId", sql.sqlId)
                    .with("status", end.status())
                    .with("description", sql.description)
                    .with("settings", sql.settings)
                    .with("submissionTime", sql.submissionTime)
                    .with("completionTime", end.time())
                    .with("durationMs", between(sql.submissionTime, end.time()))
                    .with("error", end.error())
                    .with("operators", sql.operators)
                    .with("dataSources", sql.dataSources)
                    .with("plan", withPlan ? sql.plan : null)
                    .with("planTruncated", withPlan ? sql.planTruncated : null);
            shown.add(withTotals(fields, Work.sum(byExecution.getOrDefault(sql.sqlId, List.of()).stream()))
                    .build());
        }
        return shown;
    }

    private static Map<String, Object> stream(StreamProfile stream) {
        return new Evidence()
                .with("queryId", stream.queryId)
                .with("name", stream.name)
                .with("status", stream.status)
                .with("batches", stream.batches)
                .with("inputRows", stream.inputRows)
                .with(
                        "lastProgress",
                        stream.lastProgress == null
                                ? null
                                : Json.object(stream.lastProgress).without("kind"))
                .with("error", stream.error)
                .build();
    }

    /** The heaviest stage first, and the driver last. */
    private static List<Map<String, Object>> flames(Flames flames) {
        return flames.graphs.stream()
                .sorted(Comparator.comparing(
                                (Flames.Graph graph) -> graph.name().equals(Flames.DRIVER))
                        .thenComparingLong(graph -> -graph.samples()))
                .map(graph -> new Evidence()
                        .with("name", graph.name())
                        .with("samples", graph.samples())
                        .with("hottestFrame", graph.hottest())
                        .with("hottestSamples", graph.hottest() == null ? null : graph.hottestSamples())
                        .build())
                .toList();
    }

    private static Map<String, Activity> windows(StoredProfile profile) {
        Map<String, Activity> windows = new LinkedHashMap<>();
        profile.windows(WINDOWS).forEach((length, activity) -> windows.put(length.toMinutes() + "m", activity));
        return windows;
    }

    private static Map<String, Object> timeline(Timeline timeline) {
        List<ObjectNode> steps = new ArrayList<>();
        new TreeMap<>(timeline.steps)
                .forEach((position, activity) ->
                        steps.add(Json.object(activity).put("time", timeline.start + position * timeline.stepMs)));
        return new Evidence()
                .with("stepMs", timeline.stepMs)
                .with("steps", steps)
                .build();
    }

    private static Map<String, Object> environment(Environment environment) {
        return new Evidence()
                .with("javaVersion", environment.javaVersion)
                .with("scalaVersion", environment.scalaVersion)
                .with("settings", environment.settings)
                .build();
    }
}
