package io.embertap.listener.exit;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.embertap.driver.text.Traces;
import java.io.IOException;
import java.io.OutputStream;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Passes a program's output on unchanged, and remembers the last error in it. Nothing else of the output is kept. */
final class PrintedError extends OutputStream {
    private static final int MAX_LINE = 4096;
    private static final int MAX_ERROR = 256 * 1024;
    private static final Pattern SQL_ERROR = Pattern.compile("(?:[\\w.]+Exception: )?\\[[A-Z0-9]*_[A-Z0-9_.]+] ");

    private final OutputStream out;
    private final boolean python;
    private final byte[] line = new byte[MAX_LINE];
    private final StringBuilder error = new StringBuilder();
    private int length;
    private String previous = "";
    private long printedAt;

    /** It looks for Python's tracebacks, or else for the errors that spark-sql prints. */
    PrintedError(OutputStream out, boolean python) {
        this.out = out;
        this.python = python;
    }

    @Override
    public void write(int oneByte) throws IOException {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int count) throws IOException {
        out.write(bytes, from, count);
        try {
            scan(bytes, from, count);
        } catch (Throwable noMemory) {
            // The output must go on flowing, or the program would block.
        }
    }

    @Override
    public void flush() throws IOException {
        out.flush();
    }

    /** The last error, if it was printed after the given moment of {@link System#nanoTime}. */
    synchronized @Nullable String since(long moment) {
        boolean whole = python ? error.indexOf(Traces.TRACEBACK + "\n  File \"") == 0 : error.length() > 0;
        return whole && printedAt - moment > 0 ? error.toString() : null;
    }

    private synchronized void scan(byte[] bytes, int from, int count) {
        for (int at = from; at < from + count; at++) {
            if (bytes[at] == '\n' || bytes[at] == '\r') {
                // A progress bar ends with a carriage return alone.
                if (bytes[at] == '\n' || length > 0) {
                    take(new String(line, 0, length, UTF_8));
                }
                length = 0;
            } else if (length < MAX_LINE) {
                line[length++] = bytes[at];
            }
        }
    }

    private void take(String text) {
        if (python ? text.equals(Traces.TRACEBACK) : SQL_ERROR.matcher(text).lookingAt()) {
            boolean continues =
                    python && (Traces.joinsChain(previous) || previous.endsWith("see the stack trace below."));
            error.setLength(continues ? error.length() : 0);
            printedAt = System.nanoTime();
            error.append(text).append('\n');
        } else if (error.length() > 0 && error.length() < MAX_ERROR) {
            error.append(text).append('\n');
        }
        previous = text.isEmpty() ? previous : text;
    }
}
