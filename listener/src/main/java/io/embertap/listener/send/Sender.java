package io.embertap.listener.send;

import io.embertap.listener.support.Daemon;
import io.embertap.listener.support.Log;
import io.embertap.protocol.Batch;
import io.embertap.protocol.BatchCodec;
import io.embertap.protocol.Event;
import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.RunKey;
import io.embertap.protocol.TaskEnds;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The daemon thread that numbers batches and sends them, one at a time. A batch is retried until Kafka confirms it, so
 * order holds, and the service drops the repeats.
 */
public final class Sender {
    private static final long BATCH_WEIGHT = 256 * 1024;

    /** Tasks that are much alike weigh next to nothing. */
    private static final int BATCH_TASKS = 6000;

    private static final long PAUSE_MS = 500;

    /** Caps what one app can ask of the service, where others share its partition. Only the last flush goes faster. */
    private static final long BACKLOG_PAUSE_MS = 100;

    private static final long MAX_RETRY_PAUSE_MS = 5000;
    private static final long WARN_EVERY_NANOS = TimeUnit.MINUTES.toNanos(10);

    /** In a JVM that outlives its Spark context: how long to wait for late events, and how long for Kafka. */
    private static final long LINGER_NANOS = TimeUnit.SECONDS.toNanos(10);

    private static final long GIVE_UP_NANOS = TimeUnit.MINUTES.toNanos(5);

    /** A waiting thread holds its stopped context, and a test suite can stop one a second. So only the latest wait. */
    private static final int MAX_WAITING = 8;

    private static final AtomicLong FINISHED = new AtomicLong();

    private final EventBuffer buffer;
    private final Transport transport;
    private final Consumer<List<Event>> scrub;
    private final Supplier<Heartbeat> heartbeats;
    private final long heartbeatNanos;
    private final String producerId = UUID.randomUUID().toString();
    private final Object lock = new Object();

    private volatile @Nullable RunKey run;
    private volatile @Nullable Long finishedAt;
    private volatile long finishedAs;

    // Guarded by the lock.
    private boolean running;
    private long flushesAsked;
    private long flushesSeen;
    private long flushesDone;
    private @Nullable Long warnedAt;

    // The sender's thread alone uses these.
    private long sequence;
    private long lastHeartbeatAt;
    private boolean owesRecoveryLine;

    public Sender(
            EventBuffer buffer,
            Transport transport,
            Consumer<List<Event>> scrub,
            Supplier<Heartbeat> heartbeats,
            long heartbeatMs) {
        this.buffer = buffer;
        this.transport = transport;
        this.scrub = scrub;
        this.heartbeats = heartbeats;
        heartbeatNanos = TimeUnit.MILLISECONDS.toNanos(heartbeatMs);
        lastHeartbeatAt = System.nanoTime() - heartbeatNanos;
    }

    public void start() {
        synchronized (lock) {
            if (!running) {
                running = true;
                new Daemon("embertap-sender", "Embertap has stopped publishing", this::sendUntilFinished).start();
            }
        }
    }

    /** For the program's exit, which can come long after its context's end, when the thread is gone. */
    public void resume() {
        synchronized (lock) {
            finishedAt = finishedAt == null ? null : Long.valueOf(System.nanoTime());
            start();
        }
    }

    /** Events wait in the buffer until the run is known, as it is their key. */
    public void identify(RunKey key) {
        run = key;
    }

    /** Ends the regular heartbeats, and lets the thread end once nothing more comes. */
    public void finish() {
        finishedAs = FINISHED.incrementAndGet();
        finishedAt = System.nanoTime();
    }

    /** Waits until all that is buffered has been delivered, and says whether it was. */
    public boolean flush(long timeoutNanos) {
        long deadline = System.nanoTime() + timeoutNanos;
        boolean delivered;
        synchronized (lock) {
            long ticket = ++flushesAsked;
            lock.notifyAll();
            try {
                for (long left = timeoutNanos; flushesDone < ticket && left > 0; left = deadline - System.nanoTime()) {
                    TimeUnit.NANOSECONDS.timedWait(lock, left);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            delivered = flushesDone >= ticket;
        }
        if (!delivered) {
            warnUndelivered();
        }
        return delivered;
    }

    private void sendUntilFinished() throws InterruptedException {
        try {
            transport.open();
            while (!finishedFor(buffer.isEmpty() ? LINGER_NANOS : GIVE_UP_NANOS)) {
                sendRound();
            }
        } finally {
            transport.close();
            synchronized (lock) {
                running = false;
            }
        }
    }

    private void sendRound() throws InterruptedException {
        try {
            RunKey key = run;
            if (key == null) {
                backOff(PAUSE_MS);
            } else {
                pause(sendBuffered(key) ? PAUSE_MS : BACKLOG_PAUSE_MS);
            }
        } catch (RuntimeException | Error fault) {
            // Even a lack of memory can pass. The skipped number tells the service that events were lost.
            sequence++;
            warn("Embertap lost a batch of events: " + Log.describe(fault));
            Thread.sleep(PAUSE_MS);
        }
    }

    /** Sends one batch's worth, and says whether that was all there was. */
    private boolean sendBuffered(RunKey key) throws InterruptedException {
        long ticket;
        synchronized (lock) {
            ticket = flushesAsked;
        }
        List<Event> events = buffer.drain(BATCH_WEIGHT, BATCH_TASKS);
        boolean caughtUp = buffer.isEmpty();

        // After the end, each batch may be the last, and so carries the final count of losses.
        if (finishedAt == null ? System.nanoTime() - lastHeartbeatAt >= heartbeatNanos : !events.isEmpty()) {
            lastHeartbeatAt = System.nanoTime();
            Heartbeat heartbeat = heartbeats.get();
            heartbeat.ended = finishedAt == null ? null : true;

            events.add(heartbeat);
        }
        if (!events.isEmpty()) {
            scrub.accept(events);
            deliver(key, events);
        }
        if (caughtUp) {
            synchronized (lock) {
                flushesDone = ticket;
                lock.notifyAll();
            }
        }
        return caughtUp;
    }

    private void deliver(RunKey key, List<Event> events) throws InterruptedException {
        byte[] batch = BatchCodec.encode(Batch.of(key, producerId, sequence, events));
        if (batch.length <= BatchCodec.MAX_BYTES && sendUntilAnswered(key.runId(), batch)) {
            sequence++;
        } else if (events.size() > 1) {
            deliver(key, events.subList(0, events.size() / 2));
            deliver(key, events.subList(events.size() / 2, events.size()));
        } else if (events.get(0) instanceof TaskEnds && ((TaskEnds) events.get(0)).count() > 1) {
            TaskEnds tasks = (TaskEnds) events.get(0);
            deliver(key, Collections.singletonList(tasks.slice(0, tasks.count() / 2)));
            deliver(key, Collections.singletonList(tasks.slice(tasks.count() / 2, tasks.count())));
        } else {
            buffer.countUnsendable(events);
            warn("Embertap dropped an event of " + batch.length + " bytes, too large for " + transport.destination());
        }
    }

    /** Returns false if the batch is too large. */
    private boolean sendUntilAnswered(String key, byte[] batch) throws InterruptedException {
        long retryPauseMs = 100;
        Transport.Outcome outcome;
        while ((outcome = transport.send(key, batch)) == Transport.Outcome.FAILED) {
            owesRecoveryLine |= warnUndelivered();
            if (finishedFor(GIVE_UP_NANOS)) {
                throw new InterruptedException();
            }
            backOff(retryPauseMs);
            retryPauseMs = Math.min(MAX_RETRY_PAUSE_MS, retryPauseMs * 2);
        }
        if (owesRecoveryLine && outcome == Transport.Outcome.DELIVERED) {
            owesRecoveryLine = false;
            Log.info("Embertap publishes to " + transport.destination() + " again");
        }
        return outcome == Transport.Outcome.DELIVERED;
    }

    /** Waits, unless a flush is outstanding. */
    private void pause(long millis) throws InterruptedException {
        waitForFlush(millis, () -> flushesDone);
    }

    /** Waits, but tries again at once for each new flush. */
    private void backOff(long millis) throws InterruptedException {
        waitForFlush(millis, () -> flushesSeen);
    }

    private void waitForFlush(long millis, LongSupplier handled) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        synchronized (lock) {
            while (flushesAsked == handled.getAsLong() && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(lock, deadline - System.nanoTime());
            }
            flushesSeen = flushesAsked;
        }
    }

    private boolean finishedFor(long nanos) {
        Long at = finishedAt;
        return at != null && (System.nanoTime() - at > nanos || FINISHED.get() - finishedAs >= MAX_WAITING);
    }

    private boolean warnUndelivered() {
        return warn("Embertap cannot publish to " + transport.destination() + ": " + transport.trouble()
                + ". The job is not affected; events are buffered and sent again while it runs.");
    }

    private boolean warn(String message) {
        synchronized (lock) {
            if (warnedAt != null && System.nanoTime() - warnedAt < WARN_EVERY_NANOS) {
                return false;
            }
            warnedAt = System.nanoTime();
        }
        Log.warn(message);
        return true;
    }
}
