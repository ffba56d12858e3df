package io.embertap.fleet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Items by id, kept in the order of a text key. A page's cursor is such a key, so new items never shift a page. */
public final class Listing<T> {
    private final Function<T, String> order;
    private final Function<T, @Nullable Long> finishedAt;
    private final int maxFinished;
    private final Map<String, T> byId = new HashMap<>();
    private final NavigableMap<String, T> ordered = new TreeMap<>();
    private final NavigableSet<Finished> finished =
            new TreeSet<>(Comparator.comparingLong(Finished::since).thenComparing(Finished::id));

    private record Finished(long since, String id) {}

    /** Of the items that are finished, such as ended runs, only so many of the latest are kept. */
    Listing(Function<T, String> order, Function<T, @Nullable Long> finishedAt, int maxFinished) {
        this.order = order;
        this.finishedAt = finishedAt;
        this.maxFinished = maxFinished;
    }

    /** Replaces an item, or removes it if it is null. */
    public synchronized void set(String id, @Nullable T item) {
        String key = item == null ? "" : order.apply(item);
        T old = byId.remove(id);
        if (old != null) {
            ordered.remove(order.apply(old));
            finished(id, old).ifPresent(finished::remove);
        }
        if (item != null) {
            byId.put(id, item);
            ordered.put(key, item);
            finished(id, item).ifPresent(finished::add);
        }
        if (finished.size() > maxFinished) {
            set(finished.first().id, null);
        }
    }

    private Optional<Finished> finished(String id, T item) {
        return Optional.ofNullable(finishedAt.apply(item)).map(since -> new Finished(since, id));
    }

    public synchronized boolean allFinished() {
        return finished.size() == byId.size();
    }

    public synchronized Optional<T> get(String id) {
        return Optional.ofNullable(byId.get(id));
    }

    /** A search takes a while, and must not hold up the thread that processes events. */
    public List<T> all(Predicate<T> filter) {
        List<T> items;
        synchronized (this) {
            items = new ArrayList<>(ordered.values());
        }
        return items.stream().filter(filter).toList();
    }

    public Slice<T> page(Predicate<T> filter, String cursor, int limit) {
        return Slice.of(all(filter), order, cursor, limit);
    }
}
