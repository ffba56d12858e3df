package io.embertap.protocol;

/** The last event of a run that was read from an event log. */
public final class LogEnd implements Event {
    /** The lines that could not be read, and the files and essential events that are missing. */
    public long broken;
}
