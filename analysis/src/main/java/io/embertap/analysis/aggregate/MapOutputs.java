package io.embertap.analysis.aggregate;

import io.embertap.protocol.ShuffleOrigin;
import org.jspecify.annotations.Nullable;

/** What the listener alone knows of one shuffle's map side. */
final class MapOutputs {
    /** How many rows its map tasks' record counts reach over. */
    int recordRows;

    int changedChecksums;

    @Nullable
    ShuffleOrigin origin;
}
