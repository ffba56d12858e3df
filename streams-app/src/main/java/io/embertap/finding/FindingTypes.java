package io.embertap.finding;

import java.util.List;

/** The types that rules raise. They are strings so that a replica can serve a type that a newer one found. */
public final class FindingTypes {
    public static final String SCHEDULING_DEADLOCK = "scheduling_deadlock";
    public static final String EXECUTOR_STARVATION = "executor_starvation";
    public static final String SHUFFLE_CORRUPTION = "shuffle_corruption";
    public static final String DATA_SKEW = "data_skew";

    public static final List<String> ALL =
            List.of(SCHEDULING_DEADLOCK, EXECUTOR_STARVATION, SHUFFLE_CORRUPTION, DATA_SKEW);

    private FindingTypes() {}
}
