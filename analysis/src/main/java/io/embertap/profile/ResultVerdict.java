package io.embertap.profile;

import io.embertap.protocol.ResultColumns;
import io.embertap.protocol.ResultGap;
import org.jspecify.annotations.Nullable;

/**
 * What the result check made of one execution.
 *
 * @param reason why it is unchecked: a {@link ResultGap}
 * @param columns absent unless the digest leaves some out
 * @param mergeSource present if the digest is of a MERGE's source rows
 */
public record ResultVerdict(
        Outcome outcome,
        @Nullable String reason,
        @Nullable ResultColumns columns,
        @Nullable Boolean mergeSource) {
    /** A digest is pending until its comparison has come back. */
    public enum Outcome {
        PENDING,
        VERIFIED,
        MISMATCHED,
        UNCHECKED
    }

    public ResultVerdict after(Comparison comparison) {
        if (comparison.first()) {
            return new ResultVerdict(Outcome.UNCHECKED, ResultGap.FIRST_RUN, columns, mergeSource);
        }
        return new ResultVerdict(
                comparison.divergence() == null ? Outcome.VERIFIED : Outcome.MISMATCHED, null, columns, mergeSource);
    }
}
