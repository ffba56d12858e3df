package io.embertap.topology;

import com.fasterxml.jackson.databind.JsonNode;
import io.embertap.analysis.store.Table;
import io.embertap.integrity.MapAttempts;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiPredicate;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** The tables of one partition's runs. Every write goes through to the store, so the cache can be dropped at any time. */
final class CachedTables extends KeyValueTables implements AutoCloseable {
    /** With assertions on, as in the tests, a row that was changed and not put shows at once rather than after a restart. */
    private static final boolean CHECKS_ITSELF = CachedTables.class.desiredAssertionStatus();

    private final RowCache cache = new RowCache();
    private final DigestCache digests = new DigestCache();

    CachedTables(KeyValueStore<String, byte[]> store) {
        super(store);
    }

    @Override
    public <T> @Nullable T get(Table<T> table, String key) {
        String fullKey = keyOf(table, key);
        RowCache.Cached cached = cache.get(fullKey);
        if (cached != null) {
            if (CHECKS_ITSELF) {
                requireAsStored(fullKey, cached.row(), table);
            }
            return table.type().cast(cached.row());
        }
        byte[] stored = stored(fullKey);
        T row = stored == null ? null : RowCodec.decode(stored, table.type());
        cache.put(fullKey, row, stored);
        return row;
    }

    /** Each judgement asks for a run's findings, and most runs have none. That too is cached. */
    @Override
    public <T> void scan(Table<T> table, String prefix, BiPredicate<String, T> visitor) {
        String start = keyOf(table, prefix);
        boolean wholeRun = start.equals(rowsOfRun(start));
        if (wholeRun && cache.get(start) != null) {
            return;
        } else if (table.type() == MapAttempts.class && !wholeRun) {
            for (Map.Entry<String, MapAttempts> map :
                    digests.get(start, all -> scanStored(table, prefix, all)).entrySet()) {
                if (CHECKS_ITSELF) {
                    requireAsStored(keyOf(table, map.getKey()), map.getValue(), table);
                }
                if (!visitor.test(map.getKey(), table.type().cast(map.getValue()))) {
                    break;
                }
            }
            return;
        }
        AtomicBoolean any = new AtomicBoolean();
        super.scan(table, prefix, (key, row) -> {
            any.set(true);
            return visitor.test(key, row);
        });
        if (wholeRun && !any.get()) {
            cache.put(start, null, null);
        }
    }

    @Override
    void put(String fullKey, @Nullable Object row, byte @Nullable [] encoded) {
        super.put(fullKey, row, encoded);
        cache.put(fullKey, row, encoded);
        cache.remove(rowsOfRun(fullKey));
        if (row == null || row instanceof MapAttempts) {
            digests.changed(fullKey);
        }
    }

    @Override
    public void forgetReadRows() {
        cache.clear();
    }

    @Override
    public void close() {
        cache.close();
        digests.close();
    }

    /** The key up to its second slash, or nothing. */
    private static String rowsOfRun(String fullKey) {
        return fullKey.substring(0, fullKey.indexOf('/', fullKey.indexOf('/') + 1) + 1);
    }

    private void requireAsStored(String fullKey, @Nullable Object row, Table<?> table) {
        byte[] stored = stored(fullKey);
        if (!Objects.equals(tree(row), tree(stored == null ? null : RowCodec.decode(stored, table.type())))) {
            throw new AssertionError(fullKey + " is not what a restart would read");
        }
    }

    private static @Nullable JsonNode tree(@Nullable Object row) {
        return row == null ? null : RowCodec.decode(RowCodec.encode(row), JsonNode.class);
    }
}
