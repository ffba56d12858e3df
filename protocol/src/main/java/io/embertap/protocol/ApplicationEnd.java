package io.embertap.protocol;

/** The Spark context is stopping. This says nothing of success, and other events can still follow. */
public final class ApplicationEnd implements Event {
    public long time;
}
