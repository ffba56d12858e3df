package io.embertap.report;

import io.embertap.page.SafeText;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;

/** Shows on stderr how much of a log has been read, if a person is watching and it takes a while. */
public final class ProgressBar implements LongConsumer, AutoCloseable {
    private static final long FIRST_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long REDRAW_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final int CELLS = 30;
    private static final String ERASE_LINE = "\r\033[K";

    /** Java cannot tell whether stderr is a terminal, so the launcher says. */
    private static final boolean WATCHED = Boolean.getBoolean("embertap.terminal");

    private final String name;
    private final long total;
    private final BooleanSupplier shown;
    private long done;
    private long drawAt = System.nanoTime() + FIRST_NANOS;
    private boolean drawn;

    /** Of logs that are read together, only one may be shown at a time. */
    public ProgressBar(String address, long total, BooleanSupplier shown) {
        this.shown = shown;
        String line = SafeText.line(address);
        name = line.substring(Math.max(0, line.length() - 40));
        this.total = Math.max(1, total);
    }

    @Override
    public void accept(long bytes) {
        done = Math.min(total, done + bytes);
        if (WATCHED && System.nanoTime() - drawAt >= 0 && shown.getAsBoolean()) {
            drawAt = System.nanoTime() + REDRAW_NANOS;
            drawn = true;
            int filled = (int) (CELLS * done / total);
            System.err.print(ERASE_LINE + "[" + "#".repeat(filled) + ".".repeat(CELLS - filled) + "] "
                    + 100 * done / total + "% " + name);
        }
    }

    @Override
    public void close() {
        if (drawn) {
            System.err.print(ERASE_LINE);
        }
    }
}
