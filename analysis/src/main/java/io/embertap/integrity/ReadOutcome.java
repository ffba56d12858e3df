package io.embertap.integrity;

import java.util.List;

/** What became of one shuffle read, or of all the reads of a stage. */
public sealed interface ReadOutcome {
    /** It got exactly the rows that were written. */
    record Verified() implements ReadOutcome {}

    /** It got other rows than these executors wrote. */
    record Differs(long rowsWritten, long rowsRead, List<String> writers) implements ReadOutcome {}

    /** Neither a pass nor an alarm. */
    record Unchecked(String reason) implements ReadOutcome {}

    /** Only totals are known, so it has to wait for the other reads of its stage. */
    record Deferred() implements ReadOutcome {}
}
