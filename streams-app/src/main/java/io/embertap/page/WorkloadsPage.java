package io.embertap.page;

import io.embertap.api.WorkloadSummary;
import io.embertap.fleet.Fleet;
import io.embertap.fleet.Slice;
import org.jspecify.annotations.Nullable;

/** A page of workloads, the costliest first. */
public final class WorkloadsPage {
    public static final int SIZE = 50;

    public final FleetFilter filter;
    public final Choices choices;
    public final Slice<WorkloadSummary> workloads;
    public final @Nullable String currency;

    public WorkloadsPage(Fleet fleet, FleetFilter filter, Slice<WorkloadSummary> workloads) {
        this.filter = filter;
        this.workloads = workloads;
        choices = Choices.of(fleet.apps().all(any -> true), filter);
        currency = fleet.accounts().currency();
    }
}
