package io.embertap.capacity;

import static java.util.Objects.requireNonNullElse;

import io.embertap.finding.AffectedApp;
import io.embertap.protocol.ClusterManager;
import io.embertap.protocol.Placement;
import org.jspecify.annotations.Nullable;

/**
 * A run's claim on its cluster, as of its last report.
 *
 * @param starvedMs how long it has needed an executor and had none, as measured on its driver; 0 if it is not starved
 * @param working whether it runs tasks, or did a moment ago
 * @param movedAt when it last ran a task, gained or released an executor, or left, in the broker's time
 */
public record Demand(
        AffectedApp member,
        String name,
        Placement placement,
        Presence presence,
        long stallAfterMs,
        long starvedMs,
        int executors,
        int pendingTasks,
        boolean working,
        long movedAt,
        Signs signs) {
    /**
     * What else the rules know of a run.
     *
     * @param heardAt when the broker received its latest batch, as of this report
     * @param silenceKnownAt by when the silence of every run that stopped with it has shown
     * @param busy whether it has a job or a streaming query running
     * @param lostInOutage whether it was last heard just before Kafka or the service was away
     * @param ownProfile whether it is starved of an executor of a resource profile other than the default
     * @param beganAt its start, in the broker's time; 0 in format version 1
     * @param lastSilenceAt when it was last heard before its latest silence that is over; 0 if it has had none
     */
    public record Signs(
            long startTime,
            long heardAt,
            long silenceKnownAt,
            boolean silent,
            boolean busy,
            boolean streaming,
            boolean lostInOutage,
            boolean ownProfile,
            long taskTimeMs,
            @Nullable String attempt,
            long beganAt,
            long lastSilenceAt) {}

    /** A suspected stall turns critical after this many times its threshold. */
    public static final int ESCALATION_FACTOR = 5;

    /** How much a report can be relied on. */
    public enum Presence {
        HEARD,
        /** The report may be out of date: it can keep a finding going, but not start or escalate one. */
        SILENT,
        LOST,
        GONE
    }

    public String runId() {
        return member.runId();
    }

    public boolean starved() {
        return starvedMs > 0 && !left() && placement.manager != ClusterManager.LOCAL;
    }

    public boolean left() {
        return presence == Presence.LOST || presence == Presence.GONE;
    }

    public boolean holdsRoom() {
        return holdsRoom(placement);
    }

    /** Whether it takes up room while it has no executor. On YARN a client-mode app has a master too. */
    public static boolean holdsRoom(Placement placement) {
        return placement.driverInCluster || placement.manager == ClusterManager.YARN;
    }

    /** One executor, as its settings describe it. A standalone one with no size of its own needs a core. */
    public Amounts executorAmounts() {
        Placement.Resources size = requireNonNullElse(placement.executor, new Placement.Resources());
        long memory = size.podMemoryBytes != null ? size.podMemoryBytes : requireNonNullElse(size.heapBytes, 0L);
        Amounts amounts = Amounts.of(Math.round(1000 * requireNonNullElse(size.cores, 1.0)), memory);
        if (size.gpus != null && size.gpus > 0) {
            amounts =
                    amounts.with(size.gpuVendor == null ? "gpu" : size.gpuVendor + "/gpu", (long) Math.ceil(size.gpus));
        }
        if (placement.manager != ClusterManager.KUBERNETES) {
            return amounts;
        }
        return amounts.with(Amounts.PODS, 1)
                .with(Amounts.LIMITS + Amounts.MEMORY, memory)
                .with(Amounts.LIMITS + Amounts.CPU, Math.round(1000 * requireNonNullElse(size.limitCores, 0.0)));
    }

    /** Whether its driver has itself measured this many thresholds of starvation. Nothing is extrapolated. */
    public boolean provenStarved(int thresholds) {
        return presence == Presence.HEARD && starvedMs / thresholds >= stallAfterMs;
    }

    public boolean movedSince(long time) {
        return working || movedAt > time;
    }

    /** Whether it has had an executor. */
    public boolean wasServed() {
        return working || executors > 0 || signs.taskTimeMs > 0;
    }

    /** When it last moved, if it was served. Another app's wait up to then may have been a queue. */
    public long workedAt() {
        return working ? Long.MAX_VALUE : wasServed() ? movedAt : 0;
    }

    /** The machines that it competes for. */
    public String nodes() {
        return placement.manager.id() + "\n" + placement.nodes;
    }

    /** The part of those machines that a quota can confine it to. */
    public String pool() {
        return nodes() + "\n" + placement.queue;
    }

    /** Whether a rule could judge it differently from an earlier report. */
    public boolean differsFrom(Demand earlier) {
        return presence != earlier.presence
                || working != earlier.working
                || signs.silent != earlier.signs.silent
                || signs.streaming != earlier.signs.streaming
                || executors != earlier.executors
                || starved() != earlier.starved()
                || (pendingTasks > 0) != (earlier.pendingTasks > 0)
                || thresholdsPassed() != earlier.thresholdsPassed();
    }

    private long thresholdsPassed() {
        return Math.min(ESCALATION_FACTOR, starvedMs / stallAfterMs);
    }
}
