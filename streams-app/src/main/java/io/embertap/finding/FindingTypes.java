package io.embertap.finding;

import java.util.List;

/** The types that rules raise. They are strings so that a replica can serve a type that a newer one found. */
public final class FindingTypes {
    public static final String SCHEDULING_DEADLOCK = "scheduling_deadlock";
    public static final String EXECUTOR_STARVATION = "executor_starvation";
    public static final String JOB_STALLED = "job_stalled";
    public static final String DRIVER_LOST = "driver_lost";
    public static final String TELEMETRY_LOST = "telemetry_lost";
    public static final String STREAMING_QUERY_FAILED = "streaming_query_failed";
    public static final String STREAMING_FALLING_BEHIND = "streaming_falling_behind";
    public static final String STREAMING_WATERMARK_STUCK = "streaming_watermark_stuck";
    public static final String SHUFFLE_CORRUPTION = "shuffle_corruption";
    public static final String SHUFFLE_NONDETERMINISM = "shuffle_nondeterminism";
    public static final String RESULT_DIVERGENCE = "result_divergence";
    public static final String DATA_SKEW = "data_skew";

    public static final List<String> ALL = List.of(
            SCHEDULING_DEADLOCK,
            EXECUTOR_STARVATION,
            JOB_STALLED,
            DRIVER_LOST,
            TELEMETRY_LOST,
            STREAMING_QUERY_FAILED,
            STREAMING_FALLING_BEHIND,
            STREAMING_WATERMARK_STUCK,
            SHUFFLE_CORRUPTION,
            SHUFFLE_NONDETERMINISM,
            RESULT_DIVERGENCE,
            DATA_SKEW);

    private FindingTypes() {}
}
