package io.embertap.protocol;

import java.util.ArrayList;
import java.util.List;

/** What was sealed of the shuffles that have run since the last report. A broken seal shows as a {@link TaskFailure}. */
public final class SealReport implements Event {
    public static final String MARKER = "EMBERTAP_SEAL_BROKEN";

    /** What a task fails with when it meets a damaged row. */
    public static final String ERROR = MARKER + ": a row was damaged in the shuffle";

    /** Exchanges whose rows carried a seal. */
    public int sealed;

    /** Reads of those, one for each stage that took rows from one. */
    public int reads;

    /** The reads whose number of rows could be compared too. */
    public int readsCounted;

    /** A {@link SealGap} for each other shuffle. */
    @Text(Text.Kind.ID)
    public List<String> unsealed = new ArrayList<>();
}
