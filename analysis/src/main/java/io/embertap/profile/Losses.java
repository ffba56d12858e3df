package io.embertap.profile;

/** What is known to be missing from a profile. */
public final class Losses {
    /** Gaps in a producer's numbering. */
    public long batches;

    /** Task ends that finished stages had and that never came, for whatever cause. */
    public long tasks;

    /** Task ends and other events that the listener dropped, or could not read. */
    public long inListener;

    /** Events that Spark's bus dropped. */
    public long inSparkBus;

    /** The broken lines and missing files of an event log. */
    public long inLog;

    public Losses copy() {
        Losses copy = new Losses();
        copy.batches = batches;
        copy.tasks = tasks;
        copy.inListener = inListener;
        copy.inSparkBus = inSparkBus;
        copy.inLog = inLog;
        return copy;
    }

    public boolean none() {
        return batches == 0 && tasks == 0 && inListener == 0 && inSparkBus == 0 && inLog == 0;
    }
}
