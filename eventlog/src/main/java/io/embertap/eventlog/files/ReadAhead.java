package io.embertap.eventlog.files;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;

/** Reads the next few of some logs on other threads, and hands them over in their order. */
final class ReadAhead {
    /** A long log holds up the handing over, and meanwhile the other threads need more than one each. */
    private static final int LOGS_PER_THREAD = 4;

    private static final long HEAP_PER_LOG = 256L << 20;

    private final LogFinder.Reader reader;
    private final Executor threads;
    private final int window;

    private ReadAhead(LogFinder.Reader reader, Executor threads, int window) {
        this.reader = reader;
        this.threads = threads;
        this.window = window;
    }

    static ReadAhead none(LogFinder.Reader reader) {
        return new ReadAhead(reader, Runnable::run, 1);
    }

    static ReadAhead onAllCores(LogFinder.Reader reader) {
        int cores = Runtime.getRuntime().availableProcessors();
        int window = (int)
                Math.min((long) LOGS_PER_THREAD * cores, Runtime.getRuntime().maxMemory() / HEAP_PER_LOG);
        // This pool's threads end by themselves, and do not keep the JVM alive.
        return cores < 2 || window < 2 ? none(reader) : new ReadAhead(reader, new ForkJoinPool(cores), window);
    }

    /** The rest of a log that could not be read throws what its reading threw. */
    void forEach(List<EventLog> logs, BiConsumer<EventLog, LogFinder.Rest> taker) {
        Executor executor = logs.size() == 1 ? Runnable::run : threads;
        Deque<CompletableFuture<LogFinder.Rest>> begun = new ArrayDeque<>();
        AtomicInteger awaited = new AtomicInteger();
        for (EventLog log : logs) {
            while (begun.size() < window && awaited.get() + begun.size() < logs.size()) {
                int index = awaited.get() + begun.size();
                begun.add(CompletableFuture.supplyAsync(
                        () -> read(logs.get(index), () -> awaited.get() == index), executor));
            }
            taker.accept(log, begun.remove().join());
            awaited.incrementAndGet();
        }
    }

    private LogFinder.Rest read(EventLog log, BooleanSupplier awaited) {
        try {
            // A look at its first bytes would have the server make the zip twice.
            if (log.parts().get(0) instanceof HistoryZip) {
                throw new Compression.IsArchive(true);
            }
            return reader.read(log, awaited);
        } catch (IOException | RuntimeException | Error failure) {
            return () -> {
                throw failure;
            };
        }
    }
}
