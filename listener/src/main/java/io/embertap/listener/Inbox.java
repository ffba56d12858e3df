package io.embertap.listener;

import io.embertap.listener.support.Daemon;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;

/**
 * Takes the reading of events off Spark's thread, which all extra listeners share. Events wait here briefly and keep
 * their order. None is dropped: when there is no room, or no thread of ours, Spark's thread does the reading.
 */
public final class Inbox {
    /** A fifth of Spark's own queue, whose events these are. */
    private static final int CAPACITY = 2000;

    /** The reader looks this often, since waking it would cost Spark's thread more than reading the event. */
    private static final long PAUSE_MS = 50;

    private final Queue<Runnable> waiting = new ArrayBlockingQueue<>(CAPACITY);
    private volatile boolean closed;

    public void start() {
        new Daemon("embertap-reader", "Embertap reads events on Spark's own thread from now on", this::readUntilClosed)
                .start();
    }

    /** The step must not throw. */
    public void add(Runnable step) {
        while (!waiting.offer(step)) {
            runNext();
        }
        if (closed) {
            runAll();
        }
    }

    /** From the next step on, each is run before {@link #add} returns. */
    public void close() {
        closed = true;
    }

    private void readUntilClosed() throws InterruptedException {
        try {
            while (!closed) {
                Thread.sleep(PAUSE_MS);
                runAll();
            }
        } finally {
            close();
        }
    }

    private void runAll() {
        boolean ran = true;
        while (ran) {
            ran = runNext();
        }
    }

    private synchronized boolean runNext() {
        Runnable step = waiting.poll();
        if (step != null) {
            step.run();
        }
        return step != null;
    }
}
