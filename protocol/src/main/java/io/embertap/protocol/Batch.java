package io.embertap.protocol;

import java.util.ArrayList;
import java.util.List;

/** One record of the events topic: some events of one run, in the order in which they happened. */
public final class Batch {
    public int version;
    public RunKey run = new RunKey();

    /** Names the sender whose batches {@link #sequence} counts. */
    public String producer = "";

    /** Counts from 0, so that a reader can drop a repeat and notice a gap. */
    public long sequence;

    public List<Event> events = new ArrayList<>();

    public static Batch of(RunKey run, String producer, long sequence, List<Event> events) {
        Batch batch = new Batch();
        batch.version = BatchCodec.VERSION;
        batch.run = run;
        batch.producer = producer;
        batch.sequence = sequence;
        batch.events = events;
        return batch;
    }
}
