package io.embertap.listener.send;

import static java.util.Objects.requireNonNull;

import io.embertap.protocol.ApplicationEnd;
import io.embertap.protocol.Event;
import io.embertap.protocol.ProgramExit;
import io.embertap.protocol.TaskEnds;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Holds events until Kafka takes them, within a fixed number of bytes. Adding never waits for the sender. Detail may
 * fill only three quarters of the room, and gives that up too before a lifecycle event is dropped.
 */
public final class EventBuffer {
    private static final int CHUNK_WEIGHT = 256;

    private final long capacity;
    private final long detailCapacity;
    private final Deque<Entry> entries = new ArrayDeque<>();

    private @Nullable Entry openChunk;
    private long weight;
    private long detailWeight;
    private long droppedTasks;
    private long droppedEvents;

    public EventBuffer(long capacityBytes) {
        capacity = capacityBytes;
        detailCapacity = capacityBytes / 4 * 3;
    }

    /** Adds a lifecycle event, behind every task that ended before it. */
    public synchronized void add(Event event) {
        while (weight >= capacity && detailWeight > 0) {
            dropNewerDetail();
        }
        // Without its end, a finished app would be taken for a lost one.
        if (weight >= capacity && !(event instanceof ApplicationEnd || event instanceof ProgramExit)) {
            droppedEvents++;
            return;
        }
        sealChunk();
        enqueue(new Entry(event, null, false), EventWeights.of(event));
    }

    /** Adds an event that comes with tasks, such as a digest. Later tasks may overtake it. */
    public synchronized void addDetail(Event event) {
        if (hasRoomForDetail()) {
            enqueue(new Entry(event, null, true), EventWeights.of(event));
        } else {
            droppedEvents++;
        }
    }

    /** Adds a periodic reading if there is ample room. It must not crowd out tasks, and its loss leaves no gap in a sum. */
    public synchronized void offer(Event reading) {
        if (weight < capacity / 8) {
            addDetail(reading);
        }
    }

    /** Adds a task's values, indexed by {@link TaskColumn#slot()}. The row is not kept. */
    public synchronized void addTask(String executorId, long[] row) {
        if (!hasRoomForDetail()) {
            droppedTasks++;
            return;
        }
        Entry chunk = openChunk;
        if (chunk == null) {
            chunk = new Entry(null, new PackedTasks(), true);
            enqueue(chunk, CHUNK_WEIGHT);
            openChunk = chunk;
        }
        PackedTasks tasks = requireNonNull(chunk.tasks);
        long before = tasks.weight();
        tasks.add(executorId, row);
        charge(chunk, tasks.weight() - before);
        if (tasks.isFull()) {
            sealChunk();
        }
    }

    /** Takes the oldest events, up to about the given weight or number of tasks. */
    List<Event> drain(long maxWeight, int maxTasks) {
        List<Event> events = new ArrayList<>();
        // Unpacking happens outside the lock, which Spark's listener thread also takes.
        for (Entry entry : take(maxWeight, maxTasks)) {
            events.add(entry.tasks != null ? entry.tasks.unpack() : requireNonNull(entry.event));
        }
        return events;
    }

    synchronized boolean isEmpty() {
        return entries.isEmpty();
    }

    /** Counts events that were taken but could not be sent. */
    synchronized void countUnsendable(List<Event> events) {
        for (Event event : events) {
            if (event instanceof TaskEnds) {
                droppedTasks += ((TaskEnds) event).count();
            } else {
                droppedEvents++;
            }
        }
    }

    public synchronized long droppedTasks() {
        return droppedTasks;
    }

    public synchronized long droppedEvents() {
        return droppedEvents;
    }

    private synchronized List<Entry> take(long maxWeight, int maxTasks) {
        sealChunk();
        List<Entry> taken = new ArrayList<>();
        long takenWeight = 0;
        int takenTasks = 0;
        while (takenWeight < maxWeight && takenTasks < maxTasks && !entries.isEmpty()) {
            Entry entry = entries.removeFirst();
            takenWeight += entry.weight;
            takenTasks += entry.tasks == null ? 0 : entry.tasks.count();
            charge(entry, -entry.weight);
            taken.add(entry);
        }
        return taken;
    }

    /** Half at a time, so that few events ever pay for the walk. What stays has no gap in it. */
    private void dropNewerDetail() {
        sealChunk();
        long keptWeight = detailWeight / 2;
        Deque<Entry> passed = new ArrayDeque<>();
        while (detailWeight > keptWeight) {
            Entry entry = entries.removeLast();
            if (entry.detail) {
                droppedTasks += entry.tasks == null ? 0 : entry.tasks.count();
                droppedEvents += entry.tasks == null ? 1 : 0;
                charge(entry, -entry.weight);
            } else {
                passed.addFirst(entry);
            }
        }
        entries.addAll(passed);
    }

    private boolean hasRoomForDetail() {
        return detailWeight < detailCapacity && weight < capacity;
    }

    private void enqueue(Entry entry, long bytes) {
        entries.addLast(entry);
        charge(entry, bytes);
    }

    private void charge(Entry entry, long bytes) {
        entry.weight += bytes;
        weight += bytes;
        detailWeight += entry.detail ? bytes : 0;
    }

    private void sealChunk() {
        if (openChunk != null) {
            requireNonNull(openChunk.tasks).seal();
            openChunk = null;
        }
    }

    /** Either one event or a chunk of tasks. */
    private static final class Entry {
        final @Nullable Event event;
        final @Nullable PackedTasks tasks;
        final boolean detail;
        long weight;

        Entry(@Nullable Event event, @Nullable PackedTasks tasks, boolean detail) {
            this.event = event;
            this.tasks = tasks;
            this.detail = detail;
        }
    }
}
