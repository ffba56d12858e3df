package io.embertap.analysis.aggregate;

import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.integrity.MapAttempts;
import io.embertap.profile.ClusterDescription;
import io.embertap.profile.ExecutorProfile;
import io.embertap.profile.Failures;
import io.embertap.profile.Flames;
import io.embertap.profile.GpuUsage;
import io.embertap.profile.JobProfile;
import io.embertap.profile.MemoryFaults;
import io.embertap.profile.Minute;
import io.embertap.profile.QueryFacts;
import io.embertap.profile.Reruns;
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
import java.util.List;

/** The rows of one run. Each key is the run id, then a slash and the row's own id where a run has several. */
public final class RunTables {
    public static final Table<RunProfile> RUN = new Table<>("run", RunProfile.class);
    public static final Table<ShuffleChecks> SHUFFLE_CHECKS = new Table<>("shuffle-checks", ShuffleChecks.class);
    public static final Table<Reruns> RERUNS = new Table<>("reruns", Reruns.class);
    public static final Table<ResultChecks> RESULT_CHECKS = new Table<>("result-checks", ResultChecks.class);
    public static final Table<StandingAdvice> ADVICE = new Table<>("advice", StandingAdvice.class);

    public static final Table<ClusterDescription> CLUSTER = new Table<>("cluster", ClusterDescription.class);
    static final Table<MemoryFaults> MEMORY_FAULTS = new Table<>("memory-faults", MemoryFaults.class);
    static final Table<QueryFacts> QUERY_FACTS = new Table<>("query-facts", QueryFacts.class);
    static final Table<GpuUsage> GPU_USAGE = new Table<>("gpu-usage", GpuUsage.class);
    static final Table<Flames> FLAMES = new Table<>("flames", Flames.class);
    static final Table<Environment> ENVIRONMENT = new Table<>("environment", Environment.class);
    static final Table<Failures> FAILURES = new Table<>("failures", Failures.class);
    static final Table<Timeline> TIMELINE = new Table<>("timeline", Timeline.class);
    static final Table<KeptStages> KEPT_STAGES = new Table<>("kept-stages", KeptStages.class);

    static final Table<StageProfile> STAGE = new Table<>("stage", StageProfile.class);
    static final Table<ExecutorProfile> EXECUTOR = new Table<>("executor", ExecutorProfile.class);
    static final Table<ExecutorTotals> EXECUTOR_TOTALS = new Table<>("executor-totals", ExecutorTotals.class);
    static final Table<JobProfile> JOB = new Table<>("job", JobProfile.class);
    public static final Table<SqlProfile> SQL = new Table<>("sql", SqlProfile.class);
    static final Table<StreamProfile> STREAM = new Table<>("stream", StreamProfile.class);
    static final Table<Minute> MINUTE = new Table<>("minute", Minute.class);
    static final Table<MapAttempts> MAP_ATTEMPTS = new Table<>("map-attempts", MapAttempts.class);
    static final Table<MapOutputs> MAP_OUTPUTS = new Table<>("map-outputs", MapOutputs.class);
    static final Table<long[]> MAP_RECORDS = new Table<>("map-records", long[].class);
    static final Table<KeptReads> KEPT_READS = new Table<>("kept-reads", KeptReads.class);
    static final Table<StackSamples> STACKS = new Table<>("stacks", StackSamples.class);
    static final Table<String> RECENT = new Table<>("recent", String.class);

    private static final List<Table<?>> ONE_PER_RUN = List.of(
            RUN, RERUNS, ADVICE, ENVIRONMENT, FAILURES, TIMELINE, KEPT_STAGES, MEMORY_FAULTS, QUERY_FACTS, GPU_USAGE);
    private static final List<Table<?>> MANY_PER_RUN = List.of(
            STAGE,
            EXECUTOR,
            EXECUTOR_TOTALS,
            JOB,
            SQL,
            STREAM,
            MINUTE,
            MAP_ATTEMPTS,
            MAP_OUTPUTS,
            MAP_RECORDS,
            KEPT_READS,
            RECENT);

    private RunTables() {}

    public static void deleteRun(Transaction rows, String runId) {
        deleteProfile(rows, runId);
        rows.delete(SHUFFLE_CHECKS, runId);
        rows.delete(RESULT_CHECKS, runId);
        rows.delete(FLAMES, runId);
        rows.deleteAll(STACKS, runId + "/");
    }

    /** Leaves the outcomes of checks and the flame graphs, which no event log could give back. */
    static void deleteProfile(Transaction rows, String runId) {
        ONE_PER_RUN.forEach(table -> rows.delete(table, runId));
        MANY_PER_RUN.forEach(table -> rows.deleteAll(table, runId + "/"));
    }

    /** Digests are of no use once their run has ended. */
    public static void deleteDigests(Transaction rows, String runId) {
        List.of(MAP_ATTEMPTS, MAP_OUTPUTS, MAP_RECORDS, KEPT_READS)
                .forEach(table -> rows.deleteAll(table, runId + "/"));
    }
}
