package io.embertap.listener.result;

/** Ends the reading of a plan whose result may rightly differ from run to run. */
final class NotComparable extends RuntimeException {
    private static final long serialVersionUID = 1;

    final String gap;

    NotComparable(String gap) {
        super(gap, null, false, false);
        this.gap = gap;
    }

    static void when(boolean condition, String gap) {
        if (condition) {
            throw new NotComparable(gap);
        }
    }
}
