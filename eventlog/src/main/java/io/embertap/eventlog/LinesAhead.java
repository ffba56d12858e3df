package io.embertap.eventlog;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinTask;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Unpacks and splits the next part of a log on another thread, while the caller translates the one before. */
final class LinesAhead implements AutoCloseable {
    private static final int PART_BYTES = 1 << 20;

    /**
     * A line that is not blank.
     *
     * @param restart where another event seems to start inside it, or -1
     */
    record Line(String text, int restart) {}

    private final Lines lines;

    /** A pool that reads many logs keeps every core busy already. */
    private final Executor executor =
            ForkJoinTask.inForkJoinPool() ? Runnable::run : new CompletableFuture<>().defaultExecutor();

    private CompletableFuture<List<Line>> next;

    LinesAhead(Lines lines) {
        this.lines = lines;
        next = CompletableFuture.supplyAsync(this::split, executor);
    }

    /** Empty at the end. It throws what the reading threw. */
    List<Line> take() {
        try {
            List<Line> part = next.join();
            next = part.isEmpty() ? next : CompletableFuture.supplyAsync(this::split, executor);
            return part;
        } catch (CompletionException e) {
            throw ExceptionUtils.asRuntimeException(requireNonNull(e.getCause()));
        }
    }

    private List<Line> split() {
        List<Line> part = new ArrayList<>();
        for (int bytes = 0; bytes < PART_BYTES; ) {
            String line = lines.next();
            if (line == null) {
                break;
            } else if (!line.isBlank()) {
                String text = line.strip();
                part.add(new Line(text, text.indexOf(LogReader.EVENT_START, 1)));
                bytes += text.length();
            }
        }
        return part;
    }

    /** Waits for the other thread, so that the stream is not closed under it. */
    @Override
    public void close() {
        next.exceptionally(failure -> List.of()).join();
    }
}
