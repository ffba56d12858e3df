package io.embertap.analysis.store;

import io.embertap.tuning.rule.Change;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Rows in the heap, for an analysis with no Kafka. They are not copied, so a step that fails is not undone. */
public final class MemoryStore implements Store {
    private final Map<String, NavigableMap<String, Object>> tables = new HashMap<>();

    @Override
    public <T> @Nullable T get(Table<T> table, String key) {
        return table.type().cast(rows(table).get(key));
    }

    @Override
    public <T> void scan(Table<T> table, String prefix, BiPredicate<String, T> visitor) {
        for (Map.Entry<String, Object> row :
                rows(table).subMap(prefix, prefix + Character.MAX_VALUE).entrySet()) {
            if (!visitor.test(row.getKey(), table.type().cast(row.getValue()))) {
                return;
            }
        }
    }

    @Override
    public void write(List<Change> changes) {
        for (Change change : changes) {
            Object row = change.row();
            if (row == null) {
                rows(change.table()).remove(change.key());
            } else {
                rows(change.table()).put(change.key(), row);
            }
        }
    }

    private NavigableMap<String, Object> rows(Table<?> table) {
        return tables.computeIfAbsent(table.name(), absent -> new TreeMap<>());
    }
}
