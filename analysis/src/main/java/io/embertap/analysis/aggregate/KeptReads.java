package io.embertap.analysis.aggregate;

import io.embertap.protocol.ShuffleRead;
import java.util.List;

/** One batch's reads of a stage that has not yet succeeded. */
record KeptReads(List<Read> reads) {
    /** A deferred read has not been counted yet. */
    record Read(ShuffleRead read, boolean deferred) {}
}
