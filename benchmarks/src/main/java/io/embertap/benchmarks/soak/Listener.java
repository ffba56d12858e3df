package io.embertap.benchmarks.soak;

import io.embertap.protocol.Batch;
import io.embertap.protocol.Event;
import io.embertap.protocol.Heartbeat;
import io.embertap.protocol.ProgramExit;
import io.embertap.protocol.RunKey;
import io.embertap.protocol.RunOutcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a driver's listener does with its events: it buffers them, and sends a batch until Kafka takes it. */
final class Listener {
    private final RunKey run;
    private final Kafka kafka;
    private final Cluster cluster;
    private final long reconnectMs;
    private List<Event> buffer = new ArrayList<>();
    private @Nullable Batch unconfirmed;
    private long sequence;

    Listener(RunKey run, Kafka kafka, Cluster cluster, long reconnectMs) {
        this.run = run;
        this.kafka = kafka;
        this.cluster = cluster;
        this.reconnectMs = reconnectMs;
    }

    boolean hasUnsent() {
        return unconfirmed != null;
    }

    /** What a watch of its cluster writes when its pod ends. It does so only for a run that the service has heard of. */
    Optional<Batch> exitSeenByWatch(RunOutcome outcome, long now) {
        ProgramExit exit = new ProgramExit();
        exit.witness = ProgramExit.CLUSTER;
        exit.time = now;
        exit.outcome = outcome;
        return sequence > (hasUnsent() ? 1 : 0)
                ? Optional.of(Batch.of(run, ProgramExit.CLUSTER, 0, List.of(exit)))
                : Optional.empty();
    }

    void add(Event event) {
        buffer.add(event);
    }

    void send(Heartbeat heartbeat, long now) {
        boolean reachable = kafka.isReachable(now, reconnectMs) && now >= cluster.cutOffUntil + reconnectMs;
        if (unconfirmed != null && reachable) {
            kafka.send(unconfirmed, now);
            unconfirmed = null;
        }
        if (unconfirmed == null) {
            buffer.add(heartbeat);
            Batch batch = Batch.of(run, "soak", sequence++, buffer);
            buffer = new ArrayList<>();
            if (reachable) {
                kafka.send(batch, now);
            } else {
                unconfirmed = batch;
            }
        }
    }
}
