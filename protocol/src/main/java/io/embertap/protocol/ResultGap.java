package io.embertap.protocol;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The reasons for which a query's result goes uncompared. */
public final class ResultGap {
    public static final String FIRST_RUN = "first_run";
    public static final String TIME_DEPENDENT = "time_dependent";
    public static final String RANDOM = "random";
    public static final String ORDER_DEPENDENT = "order_dependent";
    public static final String ROUNDING = "rounding";
    public static final String USER_CODE = "user_code";
    public static final String UNKNOWN_INPUT = "unknown_input";
    public static final String CACHED_INPUT = "cached_input";
    public static final String DELTA_MERGE = "delta_merge";
    public static final String STREAMING = "streaming";
    public static final String NOT_TAPPED = "not_tapped";
    public static final String JAR_NOT_SHIPPED = "jar_not_shipped";
    public static final String PARTIAL_RESULT = "partial_result";
    public static final String OVER_BUDGET = "over_budget";
    public static final String UNSUPPORTED = "unsupported";
    public static final String CHECK_FAILED = "check_failed";

    public static final List<String> ALL = Collections.unmodifiableList(Arrays.asList(
            FIRST_RUN,
            TIME_DEPENDENT,
            RANDOM,
            ORDER_DEPENDENT,
            ROUNDING,
            USER_CODE,
            UNKNOWN_INPUT,
            CACHED_INPUT,
            DELTA_MERGE,
            STREAMING,
            NOT_TAPPED,
            JAR_NOT_SHIPPED,
            PARTIAL_RESULT,
            OVER_BUDGET,
            UNSUPPORTED,
            CHECK_FAILED));

    private ResultGap() {}
}
