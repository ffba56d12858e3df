package io.embertap.listener.link;

/** Work in which the canary plants faults. It judges that work itself, and none of it may reach the service. */
public interface Rehearsal {
    /** Whether an event of Spark's bus is part of it. This is asked on the bus's thread, in the events' order. */
    boolean owns(Object event);

    /** Whether the shuffle that this thread is making is to be digested. */
    boolean checksShuffle(boolean listenerRuns);
}
