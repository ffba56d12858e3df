package io.embertap.analysis;

import static java.util.Objects.requireNonNullElse;

import io.embertap.analysis.store.Store;
import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * A bounded set of histories that expire when they are no longer added to. When it is full, one that was used only
 * once makes room, so that a flood of one-off names cannot cost a daily job its history.
 */
final class Histories<T> {
    /** The keys of histories, by whether they have been used again and then by their last use. */
    private static final Table<String> ORDER = new Table<>("history-order", String.class);

    private static final Table<Long> COUNT = new Table<>("history-count", Long.class);
    private static final String ONCE = "once/";
    private static final String AGAIN = "again/";

    // Format version 1 kept the order of admission in these. Its histories join the new order on their next use.
    private static final Table<String> RING = new Table<>("ring", String.class);
    private static final Table<Long> ADMITTED = new Table<>("admitted", Long.class);
    private static final int RING_ROWS_PER_STEP = 500;

    private final Store store;
    private final Table<T> table;
    private final ToLongFunction<T> lastSeenAt;
    private final int limit;
    private final long retentionMs;

    private String set = "";
    private Timer.Kind expiry = Timer.Kind.EXPIRE_RESULT;

    Histories(Store store, Table<T> table, ToLongFunction<T> lastSeenAt, int limit, long retentionMs) {
        this.store = store;
        this.table = table;
        this.lastSeenAt = lastSeenAt;
        this.limit = limit;
        this.retentionMs = retentionMs;
    }

    /** A further set in one store needs a name and a timer of its own. */
    Histories<T> beside(String name, Timer.Kind timer) {
        set = name;
        expiry = timer;
        return this;
    }

    /** The caller must note {@code now} as the history's last use. */
    T edit(Transaction rows, String key, Supplier<T> blank, long now) {
        return edit(rows, key, blank, now, evicted -> {});
    }

    T edit(Transaction rows, String key, Supplier<T> blank, long now, Consumer<String> evicted) {
        dropRing(rows);
        T known = rows.get(table, key);
        if (known != null) {
            unlist(rows, key, known);
        } else {
            makeRoom(rows, evicted);
            expireLater(rows, key, now);
        }
        String use = known == null ? ONCE : AGAIN;
        rows.put(ORDER, place(use, now, key), key);
        rows.put(COUNT, set + use, count(rows, use) + 1);
        return rows.edit(table, key, blank);
    }

    void expireIfUnused(Transaction rows, String key, long now) {
        T history = rows.get(table, key);
        if (history != null && lastSeenAt.applyAsLong(history) + retentionMs > now) {
            expireLater(rows, key, lastSeenAt.applyAsLong(history));
        } else {
            delete(rows, key);
        }
    }

    /** A tenth of the room is left to newcomers, so that they can stay until their second use. */
    private void makeRoom(Transaction rows, Consumer<String> evicted) {
        if (count(rows, ONCE) + count(rows, AGAIN) >= limit) {
            first(ORDER, set + (count(rows, ONCE) > limit / 10 ? ONCE : AGAIN), 1)
                    .values()
                    .forEach(evicted.andThen(key -> delete(rows, key)));
        }
    }

    void delete(Transaction rows, String key) {
        T history = rows.get(table, key);
        if (history != null) {
            unlist(rows, key, history);
            rows.delete(table, key);
        }
    }

    private void unlist(Transaction rows, String key, T history) {
        for (String use : List.of(ONCE, AGAIN)) {
            String place = place(use, lastSeenAt.applyAsLong(history), key);
            if (rows.get(ORDER, place) != null) {
                rows.delete(ORDER, place);
                rows.put(COUNT, set + use, count(rows, use) - 1);
            }
        }
    }

    private void dropRing(Transaction rows) {
        if (rows.get(ADMITTED, "") != null) {
            Set<String> slots = first(RING, "", RING_ROWS_PER_STEP).keySet();
            slots.forEach(slot -> rows.delete(RING, slot));
            if (slots.size() < RING_ROWS_PER_STEP) {
                rows.delete(ADMITTED, "");
            }
        }
    }

    /** From the store, since a transaction's scan reads every row. */
    private Map<String, String> first(Table<String> from, String prefix, int most) {
        Map<String, String> found = new HashMap<>();
        store.scan(from, prefix, (key, row) -> found.put(key, row) == null && found.size() < most);
        return found;
    }

    private long count(Transaction rows, String use) {
        return requireNonNullElse(rows.get(COUNT, set + use), 0L);
    }

    private String place(String use, long time, String key) {
        return set + use + Table.sortable(time) + "/" + key;
    }

    private void expireLater(Transaction rows, String key, long seenAt) {
        new Timer(seenAt + retentionMs, expiry, key).set(rows);
    }
}
