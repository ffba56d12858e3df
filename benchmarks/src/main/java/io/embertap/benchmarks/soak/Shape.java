package io.embertap.benchmarks.soak;

import static java.util.Objects.requireNonNullElse;

import io.embertap.analysis.LogAnalysis;
import io.embertap.analysis.store.MemoryStore;
import io.embertap.api.AppDetail;
import io.embertap.api.JobDetail;
import io.embertap.api.TaskFigures;
import io.embertap.driver.text.TextMode;
import io.embertap.eventlog.LogReader;
import io.embertap.eventlog.files.LogFinder;
import io.embertap.profile.ClusterDescription;
import io.embertap.protocol.TaskColumn;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

/** The jobs of a real app, without its figures but for time. */
record Shape(List<Job> jobs) {
    private static final int MAX_JOBS = 12;
    private static final int MAX_TASKS = 40;
    private static final long MAX_MS = 300_000;

    /** The driver works alone for a while before each job. */
    record Job(long pauseMs, List<Stage> stages) {}

    record Stage(int tasks, long taskMs) {}

    static List<Shape> read(String logs) {
        List<Shape> shapes = new ArrayList<>();
        new LogFinder(
                        log -> {
                            LogAnalysis analysis = new LogAnalysis(ClusterDescription.NONE, new MemoryStore());
                            LogReader.read(
                                    log,
                                    new LogReader.Options(app -> TextMode.NONE, null),
                                    bytes -> {},
                                    analysis::accept);
                            shapes.add(of(AppDetail.of(analysis.finish().profile(), List.of(), null)));
                        },
                        (address, cause) -> {
                            throw new IllegalArgumentException(address + ": " + cause);
                        })
                .find(List.of(logs));
        shapes.removeIf(shape -> shape.jobs.isEmpty());
        return shapes;
    }

    /** Some of its jobs in a row, on a slower or a faster night. */
    Shape vary(Random random) {
        double scale = Math.exp(1 + 1.2 * random.nextGaussian());
        return new Shape(jobs.stream()
                .skip(random.nextInt(Math.max(1, jobs.size() - MAX_JOBS)))
                .limit(MAX_JOBS)
                .map(job -> new Job(
                        Math.min(MAX_MS, Math.round(scale * job.pauseMs)),
                        job.stages.stream()
                                .map(stage ->
                                        new Stage(stage.tasks, Math.min(MAX_MS, Math.round(scale * stage.taskMs))))
                                .toList()))
                .toList());
    }

    private static Shape of(AppDetail app) {
        List<Job> jobs = new ArrayList<>();
        long busyUntil = app.summary().startTime();
        for (JobDetail job : app.jobs().stream()
                .sorted(Comparator.comparingInt(JobDetail::jobId))
                .toList()) {
            List<Stage> stages = app.stages().stream()
                    .filter(stage -> job.stageIds().contains(stage.stageId())
                            && stage.totals().succeeded() > 0)
                    .map(stage -> stageOf(stage.totals()))
                    .limit(4)
                    .toList();
            if (!stages.isEmpty()) {
                jobs.add(new Job(Math.max(0, job.submissionTime() - busyUntil), stages));
            }
            busyUntil = Math.max(busyUntil, requireNonNullElse(job.completionTime(), job.submissionTime()));
        }
        return new Shape(jobs);
    }

    private static Stage stageOf(TaskFigures totals) {
        return new Stage(
                (int) Math.min(MAX_TASKS, totals.succeeded()),
                totals.get(TaskColumn.EXECUTOR_RUN_TIME) / totals.succeeded());
    }
}
