package io.embertap.protocol;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The reasons for which a shuffle read goes unchecked. */
public final class CheckGap {
    public static final String AGGREGATED = "aggregated";
    public static final String PARTIAL_READ = "partial_read";
    public static final String OVER_BUDGET = "over_budget";
    public static final String UNSUPPORTED = "unsupported";
    public static final String CHECK_FAILED = "check_failed";
    public static final String WRITE_MISSING = "write_missing";
    public static final String ATTEMPTS_DIFFER = "attempts_differ";
    public static final String COUNT_ONLY = "count_only";

    public static final List<String> ALL = Collections.unmodifiableList(Arrays.asList(
            AGGREGATED,
            PARTIAL_READ,
            OVER_BUDGET,
            UNSUPPORTED,
            CHECK_FAILED,
            WRITE_MISSING,
            ATTEMPTS_DIFFER,
            COUNT_ONLY));

    private CheckGap() {}
}
