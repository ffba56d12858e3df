package io.embertap.profile;

/** What a run has held and done up to some moment. */
public final class Held {
    public long coreMs;
    public long executorMs;
    public long gpuMs;
    /** The slot time of its ended tasks, and the part of it that failed or redid lost work. */
    public long taskMs;

    public long retriedMs;

    public Held minus(Held earlier) {
        Held rest = new Held();
        rest.coreMs = coreMs - earlier.coreMs;
        rest.executorMs = executorMs - earlier.executorMs;
        rest.gpuMs = gpuMs - earlier.gpuMs;
        rest.taskMs = taskMs - earlier.taskMs;
        rest.retriedMs = retriedMs - earlier.retriedMs;
        return rest;
    }

    public Held copy() {
        return minus(new Held());
    }
}
