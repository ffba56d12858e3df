package io.embertap.analysis.aggregate;

import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.finding.Finding;
import io.embertap.integrity.MapAttempts;
import io.embertap.integrity.PartitionTotals;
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
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** The rows of one run. Each key is the run id, then a slash and the row's own id where a run has several. */
public final class RunTables {
    // Each table joins one of these as it is declared, so that none can outlive its run.
    private static final List<BiConsumer<Transaction, String>> PROFILE = new ArrayList<>();
    private static final List<BiConsumer<Transaction, String>> DIGESTS = new ArrayList<>();
    private static final List<BiConsumer<Transaction, String>> LIVE_ONLY = new ArrayList<>();

    public static final Table<RunProfile> RUN = one(PROFILE, "run", RunProfile.class);
    public static final Table<ShuffleChecks> SHUFFLE_CHECKS = one(LIVE_ONLY, "shuffle-checks", ShuffleChecks.class);
    public static final Table<Reruns> RERUNS = one(PROFILE, "reruns", Reruns.class);
    public static final Table<ResultChecks> RESULT_CHECKS = one(LIVE_ONLY, "result-checks", ResultChecks.class);
    public static final Table<StandingAdvice> ADVICE = one(PROFILE, "advice", StandingAdvice.class);
    public static final Table<ClusterDescription> CLUSTER = one(PROFILE, "cluster", ClusterDescription.class);
    static final Table<MemoryFaults> MEMORY_FAULTS = one(PROFILE, "memory-faults", MemoryFaults.class);
    static final Table<ResourceProfiles> RESOURCE_PROFILES = one(PROFILE, "resource-profiles", ResourceProfiles.class);
    static final Table<QueryFacts> QUERY_FACTS = one(PROFILE, "query-facts", QueryFacts.class);
    static final Table<GpuUsage> GPU_USAGE = one(PROFILE, "gpu-usage", GpuUsage.class);
    static final Table<Flames> FLAMES = one(LIVE_ONLY, "flames", Flames.class);
    static final Table<Environment> ENVIRONMENT = one(PROFILE, "environment", Environment.class);
    static final Table<Failures> FAILURES = one(PROFILE, "failures", Failures.class);
    static final Table<Errors> ERRORS = one(PROFILE, "errors", Errors.class);
    static final Table<Timeline> TIMELINE = one(PROFILE, "timeline", Timeline.class);
    static final Table<HeldByDay> DAYS = one(PROFILE, "days", HeldByDay.class);
    static final Table<KeptStages> KEPT_STAGES = one(PROFILE, "kept-stages", KeptStages.class);
    static final Table<StageProfile> STAGE = many(PROFILE, "stage", StageProfile.class);
    static final Table<ExecutorProfile> EXECUTOR = many(PROFILE, "executor", ExecutorProfile.class);
    static final Table<ExecutorTotals> EXECUTOR_TOTALS = many(PROFILE, "executor-totals", ExecutorTotals.class);
    static final Table<JobProfile> JOB = many(PROFILE, "job", JobProfile.class);
    public static final Table<SqlProfile> SQL = many(PROFILE, "sql", SqlProfile.class);
    static final Table<StreamProfile> STREAM = many(PROFILE, "stream", StreamProfile.class);
    static final Table<Minute> MINUTE = many(PROFILE, "minute", Minute.class);
    static final Table<MapAttempts> MAP_ATTEMPTS = many(DIGESTS, "map-attempts", MapAttempts.class);
    static final Table<PartitionTotals> PARTITION_TOTALS = many(DIGESTS, "partition-totals", PartitionTotals.class);
    static final Table<MapOutputs> MAP_OUTPUTS = many(DIGESTS, "map-outputs", MapOutputs.class);
    static final Table<long[]> MAP_RECORDS = many(DIGESTS, "map-records", long[].class);
    static final Table<KeptReads> KEPT_READS = many(DIGESTS, "kept-reads", KeptReads.class);
    static final Table<StackSamples> STACKS = many(LIVE_ONLY, "stacks", StackSamples.class);
    static final Table<String> RECENT = many(PROFILE, "recent", String.class);

    /** A run's or a cluster's findings. Each is resolved before it is deleted, so this is in no scope. */
    public static final Table<Finding> FIRING = new Table<>("firing", Finding.class);

    private RunTables() {}

    public static void deleteRun(Transaction rows, String runId) {
        deleteProfile(rows, runId);
        LIVE_ONLY.forEach(deletion -> deletion.accept(rows, runId));
    }

    /** Leaves the outcomes of checks and the flame graphs, which no event log could give back. */
    static void deleteProfile(Transaction rows, String runId) {
        PROFILE.forEach(deletion -> deletion.accept(rows, runId));
        deleteDigests(rows, runId);
    }

    /** Digests are of no use once their run has ended. */
    public static void deleteDigests(Transaction rows, String runId) {
        DIGESTS.forEach(deletion -> deletion.accept(rows, runId));
    }

    private static <T> Table<T> one(List<BiConsumer<Transaction, String>> scope, String name, Class<T> type) {
        Table<T> table = new Table<>(name, type);
        scope.add((rows, runId) -> rows.delete(table, runId));
        return table;
    }

    private static <T> Table<T> many(List<BiConsumer<Transaction, String>> scope, String name, Class<T> type) {
        Table<T> table = new Table<>(name, type);
        scope.add((rows, runId) -> rows.deleteAll(table, runId + "/"));
        return table;
    }
}
