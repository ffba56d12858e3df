package io.embertap.protocol;

import org.jspecify.annotations.Nullable;

/** The Spark context is stopping. This says nothing of success, and other events can still follow. */
public final class ApplicationEnd implements Event {
    public long time;

    /** What Spark 4 passed to {@code stop}. A plain stop gives 0, however the program ends. */
    public @Nullable Integer exitCode;

    /** Set if the listener will try to send a {@link ProgramExit}. */
    public @Nullable Boolean exitFollows;

    /** Set if it stands for the last line of a log whose platform writes no end. Such a log may still grow. */
    public @Nullable Boolean assumed;
}
