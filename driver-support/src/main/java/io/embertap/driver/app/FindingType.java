package io.embertap.driver.app;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What rules raise and apps mute. A finding carries the {@link #id}, so that a replica can serve a type that a newer one found. */
public enum FindingType {
    RUN_FAILED(Urgency.MAY_PAGE),
    RUN_LATE(Urgency.MAY_PAGE),
    SCHEDULING_DEADLOCK(Urgency.MAY_PAGE),
    DEADLOCK_RISK(Urgency.WARNS),
    EXECUTOR_STARVATION(Urgency.MAY_PAGE),
    APP_NOT_STARTED(Urgency.WARNS),
    JOB_STALLED(Urgency.MAY_PAGE),
    DRIVER_LOST(Urgency.MAY_PAGE),
    TELEMETRY_LOST(Urgency.MAY_PAGE),
    STREAMING_QUERY_FAILED(Urgency.MAY_PAGE),
    STREAMING_FALLING_BEHIND(Urgency.WARNS),
    STREAMING_WATERMARK_STUCK(Urgency.WARNS),
    SHUFFLE_CORRUPTION(Urgency.MAY_PAGE),
    SHUFFLE_NONDETERMINISM(Urgency.MAY_PAGE),
    RESULT_DIVERGENCE(Urgency.MAY_PAGE),
    DATA_SKEW(Urgency.ADVISES),
    SLOW_HOST(Urgency.ADVISES),
    STRAGGLING_TASKS(Urgency.ADVISES),
    TOO_FEW_TASKS(Urgency.ADVISES),
    OVERSIZED_TASKS(Urgency.ADVISES),
    TASK_FAILURES(Urgency.ADVISES),
    IDLE_CORES(Urgency.ADVISES),
    MEMORY_EXHAUSTED(Urgency.ADVISES),
    OVERSIZED_BROADCAST(Urgency.ADVISES),
    EXPLODING_JOIN(Urgency.ADVISES),
    SMALL_FILES_READ(Urgency.ADVISES),
    SMALL_FILES_WRITTEN(Urgency.ADVISES),
    UNFILTERED_SCAN(Urgency.ADVISES),
    LONG_FILTER(Urgency.ADVISES),
    REPEATED_WORK(Urgency.ADVISES),
    RUN_REGRESSION(Urgency.WARNS),
    OUTPUT_COLLAPSED(Urgency.WARNS),
    GPU_IDLE(Urgency.ADVISES),
    GPU_THROTTLED(Urgency.ADVISES),
    GPU_FALLBACK(Urgency.ADVISES),
    GPU_SETUP(Urgency.ADVISES);

    /** The most that a finding of the type asks of people. All but advice has an alert and a runbook. */
    public enum Urgency {
        ADVISES,
        WARNS,
        MAY_PAGE
    }

    public final Urgency urgency;

    FindingType(Urgency urgency) {
        this.urgency = urgency;
    }

    @JsonValue
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static List<String> ids() {
        return Stream.of(values()).map(FindingType::id).collect(Collectors.toList());
    }
}
