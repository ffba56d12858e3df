package io.embertap.capacity;

import io.embertap.finding.Member;
import io.embertap.protocol.Placement;

/**
 * A run's claim on its cluster, as of its last report.
 *
 * @param starvedMs how long it has needed an executor and had none, as measured on its driver; 0 if it is not starved
 * @param working whether it runs tasks, or did a moment ago
 * @param movedAt when it last ran a task, gained or released an executor, or left, in the broker's time
 */
public record Demand(
        Member member,
        String name,
        Placement placement,
        Presence presence,
        long stallAfterMs,
        long starvedMs,
        int executors,
        int pendingTasks,
        boolean working,
        long movedAt) {

    /** A suspected stall turns critical after this many times its threshold. */
    public static final int ESCALATION_FACTOR = 5;

    /** How much a report can be relied on. */
    public enum Presence {
        HEARD,
        /** The report may be out of date: it can keep a finding going, but not start or escalate one. */
        SILENT,
        GONE
    }

    public String runId() {
        return member.runId();
    }

    public boolean starved() {
        return starvedMs > 0 && presence != Presence.GONE;
    }

    /** Whether its driver has itself measured this many thresholds of starvation. Nothing is extrapolated. */
    public boolean provenStarved(int thresholds) {
        return presence == Presence.HEARD && starvedMs / thresholds >= stallAfterMs;
    }

    public boolean movedSince(long time) {
        return working || movedAt > time;
    }

    /** The machines that it competes for. */
    public String nodes() {
        return placement.manager + "\n" + placement.nodes;
    }

    /** The part of those machines that a quota can confine it to. */
    public String pool() {
        return nodes() + "\n" + placement.queue;
    }

    /** Whether a rule could judge it differently from an earlier report. */
    public boolean differsFrom(Demand earlier) {
        return presence != earlier.presence
                || working != earlier.working
                || executors != earlier.executors
                || starved() != earlier.starved()
                || (pendingTasks > 0) != (earlier.pendingTasks > 0)
                || thresholdsPassed() != earlier.thresholdsPassed();
    }

    private long thresholdsPassed() {
        return Math.min(ESCALATION_FACTOR, starvedMs / stallAfterMs);
    }
}
