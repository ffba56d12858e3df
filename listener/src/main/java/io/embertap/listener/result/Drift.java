package io.embertap.listener.result;

/** How a floating-point value may rightly differ between two runs over the same input. */
enum Drift {
    NONE,
    /** In its last digit, but only rarely: on another kind of processor, or in a sum past 2^53. */
    RARE,
    /** In its last digits, with the order of rows. */
    ORDER;

    Drift or(Drift other) {
        return compareTo(other) >= 0 ? this : other;
    }
}
