package io.embertap.web;

import io.embertap.driver.config.Sizes;
import io.javalin.http.ServiceUnavailableResponse;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Keeps readers from taking the cores and the heap that detection needs. Few answers are made at a time, and for only
 * half of the time. Readers who wait for the same answer share it, and those who find no place are refused.
 */
final class ReadBudget {
    static final int MAX_READERS = 32;

    private static final long MAX_WAIT_NANOS = TimeUnit.SECONDS.toNanos(3);

    /** How much rest can be saved up, so that a lone reader seldom waits. */
    private static final long SAVED_NANOS = TimeUnit.SECONDS.toNanos(2);

    private static final long HEAP_PER_WORKER = 512 * Sizes.MIB;

    private final Semaphore readers = new Semaphore(MAX_READERS);
    private final int workerCount;
    private final Semaphore workers;
    private final Map<String, Answer> answers = new ConcurrentHashMap<>();
    private final AtomicLong restedAt = new AtomicLong(System.nanoTime() - SAVED_NANOS);

    @SuppressWarnings("ArrayRecordComponent")
    private record Answer(long begunAt, byte[] body) {}

    /** A step that may wait. */
    interface Work<T> {
        T run() throws IOException, InterruptedException;
    }

    ReadBudget() {
        this((int) Math.max(
                1,
                Math.min(
                        Runtime.getRuntime().availableProcessors() / 2,
                        Runtime.getRuntime().maxMemory() / HEAP_PER_WORKER)));
    }

    ReadBudget(int workerCount) {
        this.workerCount = workerCount;
        workers = new Semaphore(workerCount, true);
    }

    /** Holds a reader's place, and so bounds the threads and the answers that slow readers can hold. */
    <T> T admit(Work<T> request) throws IOException, InterruptedException {
        if (!readers.tryAcquire()) {
            throw busy();
        }
        try {
            return request.run();
        } finally {
            readers.release();
            long now = System.nanoTime();
            boolean alone = readers.availablePermits() == MAX_READERS;
            answers.values().removeIf(answer -> alone || now - answer.begunAt > 2 * MAX_WAIT_NANOS);
        }
    }

    /** Gives an answer that was begun after this call, so that sharing makes none stale. */
    byte[] make(String key, Work<byte[]> work) throws IOException, InterruptedException {
        long askedAt = System.nanoTime();
        if (!workers.tryAcquire(MAX_WAIT_NANOS, TimeUnit.NANOSECONDS)) {
            throw busy();
        }
        try {
            Answer shared = answers.get(key);
            if (shared != null && shared.begunAt - askedAt > 0) {
                return shared.body;
            }
            TimeUnit.NANOSECONDS.sleep(Math.min(MAX_WAIT_NANOS / 3, restedAt.get() - System.nanoTime()));
            long begunAt = System.nanoTime();
            byte[] body = work.run();
            long costNanos = 2 * (System.nanoTime() - begunAt) / workerCount;
            restedAt.updateAndGet(at -> Math.min(Math.max(at, begunAt - SAVED_NANOS), begunAt) + costNanos);
            answers.put(key, new Answer(begunAt, body));
            return body;
        } finally {
            workers.release();
        }
    }

    private static ServiceUnavailableResponse busy() {
        return new ServiceUnavailableResponse("too many are reading at once; try again");
    }
}
