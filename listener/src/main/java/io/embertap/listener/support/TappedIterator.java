package io.embertap.listener.support;

import io.embertap.protocol.CheckGap;
import org.jspecify.annotations.Nullable;

/**
 * Passes every element and exception through unchanged, and shows the elements to a tap until that fails. Each subclass
 * calls the source itself, because the JIT can inline only a call that meets few classes.
 */
public abstract class TappedIterator<T> extends scala.collection.AbstractIterator<T> {
    protected final scala.collection.Iterator<T> source;
    private @Nullable String gap;
    private boolean exhausted;

    protected TappedIterator(scala.collection.Iterator<T> source) {
        this.source = source;
    }

    /** Sees one element, and returns a {@link CheckGap} if the check cannot go on. */
    protected abstract @Nullable String see(T element);

    /** Runs once, when the source has ended and the tap has seen all of it. */
    protected void sawAll() {}

    /** Runs when the tap has thrown, and must not throw. */
    protected void gaveUp() {}

    /** Takes and returns the source's answer to {@code hasNext}. */
    protected final boolean noted(boolean more) {
        if (!more && !exhausted) {
            exhausted = true;
            try {
                if (gap == null) {
                    sawAll();
                }
            } catch (Throwable fault) {
                gap = CheckGap.CHECK_FAILED;
                gaveUp();
            }
        }
        return more;
    }

    /** Takes and returns the source's next element. */
    protected final T shown(T element) {
        if (gap == null) {
            try {
                gap = see(element);
            } catch (Throwable fault) {
                gap = CheckGap.CHECK_FAILED;
                gaveUp();
            }
        }
        return element;
    }

    /** Returns why the tap has not seen everything, or null if it has. */
    public final @Nullable String unseen() {
        return gap == null && !exhausted ? CheckGap.PARTIAL_READ : gap;
    }
}
