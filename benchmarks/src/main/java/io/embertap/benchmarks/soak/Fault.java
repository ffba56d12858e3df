package io.embertap.benchmarks.soak;

import io.embertap.driver.app.FindingType;
import io.embertap.finding.Finding;

/** What is planted in a run, and what it must raise. */
enum Fault {
    DEADLOCK(FindingType.SCHEDULING_DEADLOCK, true),
    QUOTA_DEADLOCK(FindingType.SCHEDULING_DEADLOCK, true),
    EXECUTOR_TOO_BIG(FindingType.EXECUTOR_STARVATION, true),
    DRIVER_TOO_BIG(FindingType.APP_NOT_STARTED, false),
    HUNG_TASKS(FindingType.JOB_STALLED, false),
    THREAD_DEADLOCK(FindingType.JOB_STALLED, true),
    KILLED_DRIVER(FindingType.DRIVER_LOST, true),
    DEAD_CLUSTER(FindingType.TELEMETRY_LOST, true),
    FAILED_RUN(FindingType.RUN_FAILED, false),
    LATE_RUN(FindingType.RUN_LATE, false),
    DEAD_STREAM(FindingType.STREAMING_QUERY_FAILED, true),
    GROWING_BACKLOG(FindingType.STREAMING_FALLING_BEHIND, false),
    STUCK_WATERMARK(FindingType.STREAMING_WATERMARK_STUCK, false),
    DAMAGED_BLOCK(FindingType.SHUFFLE_CORRUPTION, true),
    UNSTABLE_RETRY(FindingType.SHUFFLE_NONDETERMINISM, true),
    CHANGED_RESULT(FindingType.RESULT_DIVERGENCE, true);

    private final FindingType type;
    final boolean pages;

    Fault(FindingType type, boolean pages) {
        this.type = type;
        this.pages = pages;
    }

    /** A driver that had paused when its cluster died fell silent alone. */
    boolean isShownBy(Finding finding) {
        return finding.is(type) || (this == DEAD_CLUSTER && finding.is(FindingType.DRIVER_LOST));
    }

    boolean isOfStream() {
        return this == DEAD_STREAM || this == GROWING_BACKLOG || this == STUCK_WATERMARK;
    }
}
