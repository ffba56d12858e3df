package io.embertap.topology;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** One partition's recently used rows, as objects. Decoding them anew for each batch would be a third of its cost. */
final class RowCache implements AutoCloseable {
    /** Rows take about six times their stored size in the heap, so all the caches together take an eighth of it. */
    private static final long BUDGET_BYTES = Runtime.getRuntime().maxMemory() / 48;

    private static final int ENTRY_BYTES = 32;
    private static final Set<RowCache> OPEN = ConcurrentHashMap.newKeySet();

    /** A row, or the knowledge that there is none. */
    record Cached(@Nullable Object row, int bytes) {}

    private final Map<String, Cached> rows = new LinkedHashMap<>(16, 0.75f, true);
    private long bytes;

    RowCache() {
        OPEN.add(this);
    }

    @Nullable
    Cached get(String key) {
        return rows.get(key);
    }

    void put(String key, @Nullable Object row, byte @Nullable [] stored) {
        Cached added = new Cached(row, ENTRY_BYTES + (stored == null ? 0 : stored.length));
        Cached replaced = rows.put(key, added);
        bytes += added.bytes - (replaced == null ? 0 : replaced.bytes);
        long share = BUDGET_BYTES / Math.max(1, OPEN.size());
        if (bytes > share) {
            for (Iterator<Cached> oldest = rows.values().iterator(); bytes > share; oldest.remove()) {
                bytes -= oldest.next().bytes;
            }
        }
    }

    void remove(String key) {
        Cached removed = rows.remove(key);
        bytes -= removed == null ? 0 : removed.bytes;
    }

    void clear() {
        rows.clear();
        bytes = 0;
    }

    @Override
    public void close() {
        clear();
        OPEN.remove(this);
    }
}
