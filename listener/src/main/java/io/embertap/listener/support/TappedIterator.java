package io.embertap.listener.support;

import io.embertap.protocol.CheckGap;
import org.jspecify.annotations.Nullable;

/**
 * Passes every element and exception through unchanged, and looks at the elements until that fails. Each subclass calls
 * the source and its own tap itself, because the JIT can inline only a call that meets few classes.
 */
public abstract class TappedIterator<T> extends scala.collection.AbstractIterator<T> {
    protected final scala.collection.Iterator<T> source;
    private @Nullable String gap;
    private boolean exhausted;

    protected TappedIterator(scala.collection.Iterator<T> source) {
        this.source = source;
    }

    /** Runs once, when the source has ended and the tap has seen all of it. */
    protected void sawAll() {}

    /** Runs when the tap gives up, and must not throw. */
    protected void gaveUp() {}

    /** Takes and returns the source's answer to {@code hasNext}. */
    protected final boolean noted(boolean more) {
        if (!more) {
            ended();
        }
        return more;
    }

    private void ended() {
        if (!exhausted) {
            exhausted = true;
            try {
                if (watching()) {
                    sawAll();
                }
            } catch (Throwable fault) {
                giveUp(CheckGap.CHECK_FAILED);
            }
        }
    }

    protected final boolean watching() {
        return gap == null;
    }

    /** Takes a {@link CheckGap}. A tap calls this rather than throw. */
    protected final void giveUp(String reason) {
        gap = reason;
        gaveUp();
    }

    /** Returns why the tap has not seen everything, or null if it has. */
    public final @Nullable String unseen() {
        return gap == null && !exhausted ? CheckGap.PARTIAL_READ : gap;
    }
}
