package io.embertap.listener.result;

import io.embertap.protocol.ResultGap;

/** Bounds the work that is done on a query's own thread before it starts. */
final class Budget {
    private long left = 500_000;

    /** A step is one part of a plan, or one file of a listing. */
    void spend(long steps) {
        left -= steps;
        NotComparable.when(left < 0, ResultGap.OVER_BUDGET);
    }
}
