package io.embertap.analysis;

import org.jspecify.annotations.Nullable;

/** Compares a stored conclusion with a fresh one. */
final class Unchanged {
    private Unchanged() {}

    /** Compares as text, because a number in the evidence can come back from the store as another numeric type. */
    static boolean between(@Nullable Object stored, Object fresh) {
        return stored != null && stored.toString().equals(fresh.toString());
    }
}
