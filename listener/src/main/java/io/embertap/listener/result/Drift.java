package io.embertap.listener.result;

import io.embertap.protocol.ResultGap;
import org.jspecify.annotations.Nullable;

/** How a value may rightly differ between two runs over the same input, from the least to the most. */
enum Drift {
    NONE(null),
    /** In its last digit, but only rarely: on another kind of processor, or in a sum past 2^53. */
    RARE(null),
    /** In its last digits, with the order of rows. */
    ORDER(null),
    /** It was made from such digits by rounding or comparing. From here on, a value may be anything. */
    TIPPED(ResultGap.ROUNDING),
    /** It is that of whichever row came first. */
    PICKED(ResultGap.ORDER_DEPENDENT),
    RANDOM(ResultGap.RANDOM),
    USER_CODE(ResultGap.USER_CODE),
    CLOCK(ResultGap.TIME_DEPENDENT);

    /** Why such a value cannot be compared, if it cannot. */
    final @Nullable String gap;

    Drift(@Nullable String gap) {
        this.gap = gap;
    }

    Drift or(Drift other) {
        return compareTo(other) >= 0 ? this : other;
    }

    /** Ends the check unless the value repeats, but for its last digits. */
    Drift mustRepeat() {
        if (gap != null) {
            throw new NotComparable(gap);
        }
        return this;
    }

    /** The same for a value that rows are matched by, whose last digits count too. */
    void mustMatch() {
        NotComparable.when(mustRepeat() == ORDER, ResultGap.ROUNDING);
    }
}
