package io.embertap.analysis;

/** Keeps one partition's histories, and compares each new item with its own. */
public interface HistoryMonitor<T> {
    void accept(T item, long now);

    void expire(long now);
}
