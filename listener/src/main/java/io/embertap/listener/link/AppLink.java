package io.embertap.listener.link;

import io.embertap.driver.config.Part;
import io.embertap.listener.flame.StageStacks;
import io.embertap.listener.support.Log;
import io.embertap.listener.threads.ThreadReports;
import io.embertap.protocol.Event;
import io.embertap.protocol.PartsInUse;
import io.embertap.protocol.PluginReport;
import io.embertap.protocol.RunKey;
import io.embertap.protocol.StackSamples;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.spark.SparkConf;
import org.jspecify.annotations.Nullable;

/** What the parts in one driver share. Reports pass through it and not Spark's bus, which may be what is stuck. */
public final class AppLink {
    // Spark hands every part of a context the same SparkConf, which has identity equality.
    private static final Map<SparkConf, AppLink> BY_APP = new WeakHashMap<>();

    private static final int MAX_STAGES_HELD = 16;

    public final ThreadReports threads = new ThreadReports();

    public volatile @Nullable RunKey run;
    private final StageStacks stacks = new StageStacks();
    private final PartsInUse parts = new PartsInUse();
    private final Set<Part> warned = EnumSet.noneOf(Part.class);
    private final AtomicBoolean claimed = new AtomicBoolean();
    private volatile @Nullable Consumer<Event> listener;
    private volatile @Nullable Rehearsal rehearsal;

    private AppLink() {}

    public static AppLink of(SparkConf conf) {
        synchronized (BY_APP) {
            return BY_APP.computeIfAbsent(conf, first -> new AppLink());
        }
    }

    /** True for the first listener of the context alone. */
    public boolean claim() {
        return !claimed.getAndSet(true);
    }

    public void sendTo(Consumer<Event> sink) {
        listener = sink;
    }

    /** Returns false if there is one already, whose planted faults would otherwise get out. */
    public synchronized boolean begin(Rehearsal next) {
        if (rehearsal != null) {
            return false;
        }
        rehearsal = next;
        return true;
    }

    public synchronized void endRehearsal() {
        rehearsal = null;
    }

    /** Whether the listener must pass over an event of Spark's bus. */
    public boolean isRehearsed(Object event) {
        Rehearsal current = rehearsal;
        return current != null && current.owns(event);
    }

    /** Says whether a listener runs, and warns once for each part that has none. */
    public synchronized boolean hasListenerFor(Part part) {
        Rehearsal current = rehearsal;
        if (current != null) {
            return part != Part.SHUFFLE_MANAGER || current.checksShuffle(claimed.get());
        }
        if (!claimed.get() && warned.add(part)) {
            Log.warn("Embertap: " + part.className + " reports nothing without its listener. "
                    + Part.LISTENER.howToSwitchOn() + ".");
        }
        return claimed.get();
    }

    public void receive(PluginReport report) {
        if (report.started != null) {
            count(report.started);
        }
        if (!report.threads.isEmpty()) {
            threads.receive(report.threads);
        }
        report.gpus.forEach(this::forward);
        for (StackSamples tree : report.stacks) {
            if (stacks.add(tree) >= MAX_STAGES_HELD) {
                forwardStacks();
            }
        }
    }

    /** Hands on what all executors have sampled since the last time, as one tree for each stage. */
    public void forwardStacks() {
        stacks.drain(stage -> true).forEach(this::forward);
    }

    public synchronized void count(PartsInUse more) {
        parts.add(more);
    }

    public synchronized PartsInUse parts() {
        PartsInUse copy = new PartsInUse();
        copy.add(parts);
        return copy;
    }

    /** Returns false if no listener is there to publish it. */
    public boolean forward(Event event) {
        Consumer<Event> sink = listener;
        if (sink != null) {
            sink.accept(event);
        }
        return sink != null;
    }
}
