package io.embertap.analysis.aggregate;

import io.embertap.analysis.store.Rows;
import io.embertap.analysis.store.Table;
import io.embertap.finding.Finding;
import io.embertap.profile.Activity;
import io.embertap.profile.ClusterDescription;
import io.embertap.profile.Errors;
import io.embertap.profile.ExecutorProfile;
import io.embertap.profile.Failures;
import io.embertap.profile.Flames;
import io.embertap.profile.GpuUsage;
import io.embertap.profile.HeldByDay;
import io.embertap.profile.JobProfile;
import io.embertap.profile.MemoryFaults;
import io.embertap.profile.Minute;
import io.embertap.profile.Profile;
import io.embertap.profile.QueryFacts;
import io.embertap.profile.Reruns;
import io.embertap.profile.ResourceProfiles;
import io.embertap.profile.ResultChecks;
import io.embertap.profile.RunProfile;
import io.embertap.profile.ShuffleChecks;
import io.embertap.profile.SqlProfile;
import io.embertap.profile.StageProfile;
import io.embertap.profile.StreamProfile;
import io.embertap.profile.Timeline;
import io.embertap.protocol.Environment;
import io.embertap.protocol.StackSamples;
import io.embertap.tuning.StandingAdvice;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads one run's rows. */
public final class StoredProfile implements Profile {
    private final Rows rows;
    private final RunProfile run;
    private final String prefix;

    public StoredProfile(Rows rows, RunProfile run) {
        this.rows = rows;
        this.run = run;
        prefix = run.runId + "/";
    }

    public static Optional<StoredProfile> load(Rows rows, String runId) {
        return Optional.ofNullable(rows.get(RunTables.RUN, runId)).map(run -> new StoredProfile(rows, run));
    }

    @Override
    public RunProfile run() {
        return run;
    }

    @Override
    public @Nullable Environment environment() {
        return rows.get(RunTables.ENVIRONMENT, run.runId);
    }

    @Override
    public ClusterDescription cluster() {
        return orElse(RunTables.CLUSTER, ClusterDescription.NONE);
    }

    @Override
    public MemoryFaults memoryFaults() {
        return orElse(RunTables.MEMORY_FAULTS, new MemoryFaults());
    }

    @Override
    public ResourceProfiles resourceProfiles() {
        return orElse(RunTables.RESOURCE_PROFILES, new ResourceProfiles());
    }

    @Override
    public QueryFacts queryFacts() {
        return orElse(RunTables.QUERY_FACTS, new QueryFacts());
    }

    @Override
    public GpuUsage gpuUsage() {
        return orElse(RunTables.GPU_USAGE, new GpuUsage());
    }

    @Override
    public List<StageProfile> heaviestStages() {
        return orElse(RunTables.KEPT_STAGES, new KeptStages()).heaviest.stream()
                .map(ranked -> rows.get(RunTables.STAGE, ranked.key()))
                .filter(Objects::nonNull)
                .toList();
    }

    @Override
    public ShuffleChecks shuffleChecks() {
        return orElse(RunTables.SHUFFLE_CHECKS, new ShuffleChecks());
    }

    @Override
    public Reruns reruns() {
        return orElse(RunTables.RERUNS, new Reruns());
    }

    @Override
    public ResultChecks resultChecks() {
        return orElse(RunTables.RESULT_CHECKS, new ResultChecks());
    }

    public StandingAdvice advice() {
        return orElse(RunTables.ADVICE, StandingAdvice.NONE);
    }

    @Override
    public Failures failures() {
        return orElse(RunTables.FAILURES, new Failures());
    }

    @Override
    public List<StageProfile> stages() {
        return rows.list(RunTables.STAGE, prefix);
    }

    @Override
    public List<ExecutorProfile> executors() {
        Map<String, ExecutorProfile> executors = new TreeMap<>();
        rows.list(RunTables.EXECUTOR, prefix).forEach(executor -> executors.put(executor.executorId, executor));
        for (ExecutorTotals some : rows.list(RunTables.EXECUTOR_TOTALS, prefix)) {
            some.byId.forEach((id, totals) -> {
                // Its start may have been lost.
                ExecutorProfile executor = executors.computeIfAbsent(id, unannounced -> new ExecutorProfile());
                executor.executorId = id;
                executor.totals = totals;
            });
        }
        return List.copyOf(executors.values());
    }

    @Override
    public Errors errors() {
        return run.hasErrors ? orElse(RunTables.ERRORS, new Errors()) : new Errors();
    }

    @Override
    public @Nullable SqlProfile sqlExecution(long sqlId) {
        return rows.get(RunTables.SQL, prefix + Table.sortable(sqlId));
    }

    @Override
    public @Nullable StageProfile stage(int stageId) {
        return rows.get(RunTables.STAGE, StageAggregator.key(run.runId, stageId, 0));
    }

    /** Of the findings about this run alone. They reach their topic a moment later. */
    public List<String> firingIds() {
        return rows.list(RunTables.FIRING, prefix).stream().map(Finding::id).toList();
    }

    /** Its days before the latest. */
    public HeldByDay days() {
        return orElse(RunTables.DAYS, new HeldByDay());
    }

    public Flames flames() {
        return orElse(RunTables.FLAMES, new Flames());
    }

    public @Nullable StackSamples stacks(String graph) {
        return rows.get(RunTables.STACKS, prefix + graph);
    }

    public List<JobProfile> jobs() {
        return rows.list(RunTables.JOB, prefix);
    }

    public List<SqlProfile> sqlExecutions() {
        return rows.list(RunTables.SQL, prefix);
    }

    @Override
    public List<StreamProfile> streams() {
        return rows.list(RunTables.STREAM, prefix);
    }

    /** Sums the steps of each window, of up to 15 minutes, that ends at the run's latest time. */
    public Map<Duration, Activity> windows(List<Duration> lengths) {
        Map<Duration, Activity> windows = new LinkedHashMap<>();
        List<Minute> minutes = rows.list(RunTables.MINUTE, prefix);
        for (Duration length : lengths) {
            Activity sum = new Activity();
            long after = Minute.stepOf(run.appTime) - length.toMillis();
            minutes.forEach(minute -> minute.steps.forEach((start, activity) -> {
                if (start > after) {
                    sum.add(activity);
                }
            }));
            windows.put(length, sum);
        }
        return windows;
    }

    @Override
    public Timeline timeline() {
        Timeline whole = Timeline.from(run.key.startTime);
        Timeline older = orElse(RunTables.TIMELINE, Timeline.from(run.key.startTime));
        whole.stepMs = older.stepMs;
        older.steps.forEach((position, activity) -> whole.steps.put(position, new Activity().add(activity)));
        rows.list(RunTables.MINUTE, prefix).forEach(whole::absorb);
        return whole;
    }

    private <T> T orElse(Table<T> table, T blank) {
        return Objects.requireNonNullElse(rows.get(table, run.runId), blank);
    }
}
