package io.embertap.protocol;

/** A stage read all of a sealed exchange, and got another number of rows than were written. */
public final class RowCountMismatch implements Event {
    public int stageId;
    public int writerStageId;
    public long rowsWritten;
    public long rowsRead;

    /** Whether the shuffle manager is known to count the rows that it writes exactly. */
    public boolean countsTested;
}
