package io.embertap.api;

import static io.embertap.protocol.TaskColumn.DURATION;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.embertap.analysis.aggregate.RunTables;
import io.embertap.analysis.aggregate.StoredProfile;
import io.embertap.failure.Ending;
import io.embertap.failure.Failure;
import io.embertap.failure.RootCauses;
import io.embertap.finding.Finding;
import io.embertap.finding.Recommendation;
import io.embertap.profile.Activity;
import io.embertap.profile.Failures;
import io.embertap.profile.GpuUsage;
import io.embertap.profile.JobProfile;
import io.embertap.profile.RunProfile;
import io.embertap.profile.SqlProfile;
import io.embertap.profile.StageProfile;
import io.embertap.protocol.Environment;
import io.embertap.tuning.rule.TunedRun;
import io.embertap.tuning.whatif.WhatIf;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A run in full, as the API gives it and as pages and reports take it.
 *
 * @param outcomeInferred set if only the last work in its log shows its outcome
 * @param otherErrors the jobs, queries and streams that failed, and are not known to have ended it
 * @param retriedErrors the task failures that a retry cured
 * @param judged whether it is over, and its outcome and all findings about its results are here
 * @param tuning the settings that tuning gave it
 * @param log the address of the event log that it was read from
 */
public record AppDetail(
        @JsonUnwrapped AppSummary summary,
        @Nullable Failure failure,
        @Nullable Boolean outcomeInferred,
        List<Failure> otherErrors,
        List<Failure> retriedErrors,
        boolean judged,
        Dropped dropped,
        long jobTimeMs,
        List<Finding> findings,
        List<Recommendation> recommendations,
        @Nullable Map<String, String> tuning,
        @Nullable WhatIf whatIf,
        @Nullable ResourceDetail resources,
        List<StageDetail> stages,
        List<ExecutorDetail> executors,
        List<JobDetail> jobs,
        List<SqlDetail> sqlExecutions,
        List<PythonDetail> pythonFunctions,
        List<DataSourceDetail> dataSources,
        List<StreamDetail> streams,
        List<Failures.Group> failures,
        List<FlameDetail> flames,
        @Nullable Setup setup,
        Map<String, Activity> windows,
        TimelineDetail timeline,
        @Nullable EnvironmentDetail environment,
        @Nullable String log) {
    private static final List<Duration> WINDOWS =
            List.of(Duration.ofMinutes(1), Duration.ofMinutes(5), Duration.ofMinutes(15));

    /** How many are counted in the totals, and no longer listed. */
    public record Dropped(long stages, long jobs, long sqlExecutions) {}

    public record EnvironmentDetail(
            @Nullable String javaVersion, @Nullable String scalaVersion, Map<String, String> settings) {}

    /** During an upgrade, a replica of format version 1 sends no {@code dropped}, no errors and no functions. */
    public AppDetail {
        dropped = Objects.requireNonNullElse(dropped, new Dropped(0, 0, 0));
        otherErrors = Objects.requireNonNullElse(otherErrors, List.of());
        retriedErrors = Objects.requireNonNullElse(retriedErrors, List.of());
        pythonFunctions = Objects.requireNonNullElse(pythonFunctions, List.of());
    }

    public static AppDetail of(StoredProfile profile, List<Finding> findings, @Nullable String log) {
        return of(profile, findings, log, null);
    }

    static AppDetail of(StoredProfile profile, List<Finding> findings, @Nullable String log, @Nullable Long plannedId) {
        Environment environment = profile.environment();
        RunProfile run = profile.run();
        List<StageProfile> stages = profile.stages();
        List<JobProfile> jobs = profile.jobs();
        List<SqlProfile> executions = profile.sqlExecutions();
        Map<Integer, List<StageProfile>> attempts =
                stages.stream().collect(Collectors.groupingBy(stage -> stage.stageId));
        Endings endings = new Endings(run, jobs, attempts);
        TunedRun tuned = environment == null ? null : new TunedRun(profile, environment);
        Map<String, Activity> windows = new LinkedHashMap<>();
        profile.windows(WINDOWS).forEach((length, activity) -> windows.put(length.toMinutes() + "m", activity));
        Queries queries = new Queries(executions, endings, stages, plannedId);
        Ending ending = Ending.of(profile);
        RootCauses causes = new RootCauses(profile);
        return new AppDetail(
                AppSummary.of(profile, GpuUsage.MAX_DEVICES),
                causes.fatal(ending),
                ending.inferred() ? true : null,
                causes.others(ending),
                causes.retried(),
                ending.outcome() != null
                        && run.closed
                        && run.awaitedComparisons == 0
                        && findings.stream().map(Finding::id).toList().containsAll(profile.firingIds()),
                new Dropped(
                        Math.max(0, run.stages.started - stages.size()),
                        Math.max(0, run.jobs.started - jobs.size()),
                        Math.max(0, run.rowsAdmitted.getOrDefault(RunTables.SQL.name(), 0L) - executions.size())),
                Work.jobTimeMs(jobs, endings, Objects.requireNonNullElse(run.endTime, run.appTime)),
                findings,
                profile.advice().recommendations(),
                run.app.tuning,
                tuned == null ? null : WhatIf.of(tuned),
                tuned == null ? null : ResourceDetail.of(tuned),
                stages.stream().map(StageDetail::of).toList(),
                profile.executors().stream().map(ExecutorDetail::of).toList(),
                jobs.stream()
                        .map(job -> JobDetail.of(job, endings.of(job), attempts))
                        .toList(),
                queries.details,
                queries.functions(),
                DataSourceDetail.of(executions),
                profile.streams().stream().map(StreamDetail::of).toList(),
                List.copyOf(new TreeMap<>(profile.failures().byCause).values()),
                FlameDetail.of(profile.flames()),
                Setup.of(run, environment),
                windows,
                TimelineDetail.of(profile.timeline()),
                environment == null
                        ? null
                        : new EnvironmentDetail(
                                environment.javaVersion, environment.scalaVersion, environment.settings),
                log);
    }

    public long durationMs() {
        return Objects.requireNonNullElse(summary.durationMs(), 0L);
    }

    /** The core time that its tasks took up. A replica of format version 1 sends only their slot time. */
    public long usedCoreMs() {
        return summary.usedCoreHours() == null ? summary.totals().get(DURATION) : summary.usedCoreTimeMs();
    }

    /** The longest first. */
    public List<SqlDetail> queriesByTime() {
        return sqlExecutions.stream()
                .sorted(Comparator.comparingLong(query -> -timeOf(query)))
                .toList();
    }

    public long timeOf(SqlDetail query) {
        return query.timeMs(summary.startTime() + durationMs());
    }

    /** The settings that the run sent. */
    public Map<String, String> settings() {
        return environment == null ? Map.of() : environment.settings;
    }

    /** What was assumed or not known about the run's machines. */
    public List<String> notes() {
        return resources == null ? List.of() : resources.notes();
    }
}
