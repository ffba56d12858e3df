package io.embertap.fleet;

import io.embertap.api.AppSummary;
import java.util.function.Predicate;

/** The orders in which runs are listed, each with the greatest first. */
public enum RunOrder {
    START,
    TIME,
    COST;

    public Slice<AppSummary> page(Fleet fleet, Predicate<AppSummary> filter, String cursor, int limit) {
        return this == START
                ? fleet.apps().page(filter, cursor, limit)
                : Slice.ranked(
                        fleet.apps().all(filter),
                        this == TIME ? AppSummary::timeMs : AppSummary::coreTimeMs,
                        AppSummary::runId,
                        cursor,
                        limit);
    }
}
