package io.embertap.analysis.store;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One step's view of a store. Each row is read at most once and written once, on commit, so a step that fails half way
 * leaves nothing behind.
 */
public final class Transaction implements Rows {
    private final Store store;
    private final Map<Table<?>, NavigableMap<String, Slot>> tables = new HashMap<>();

    public Transaction(Store store) {
        this.store = store;
    }

    @Override
    public <T> @Nullable T get(Table<T> table, String key) {
        return table.type()
                .cast(slots(table).computeIfAbsent(key, absent -> new Slot(store.get(table, key), false)).row);
    }

    /** Returns a row, made if need be, that is written on commit with whatever changes it has by then. */
    public <T> T edit(Table<T> table, String key, Supplier<T> blank) {
        T row = get(table, key);
        return put(table, key, row == null ? blank.get() : row);
    }

    public <T> T put(Table<T> table, String key, T row) {
        slots(table).put(key, new Slot(row, true));
        return row;
    }

    public void delete(Table<?> table, String key) {
        slots(table).put(key, new Slot(null, true));
    }

    public void deleteAll(Table<?> table, String prefix) {
        slots(table).subMap(prefix, prefix + Character.MAX_VALUE).replaceAll((key, slot) -> new Slot(null, true));
        store.keys(table, prefix).forEach(key -> delete(table, key));
    }

    @Override
    public <T> void scan(Table<T> table, String prefix, BiPredicate<String, T> visitor) {
        NavigableMap<String, Slot> merged = new TreeMap<>();
        store.scan(table, prefix, (key, row) -> {
            merged.put(key, new Slot(row, false));
            return true;
        });
        merged.putAll(slots(table).subMap(prefix, prefix + Character.MAX_VALUE));
        for (Map.Entry<String, Slot> entry : merged.entrySet()) {
            Object row = entry.getValue().row;
            if (row != null && !visitor.test(entry.getKey(), table.type().cast(row))) {
                return;
            }
        }
    }

    public void commit() {
        List<Store.Change> changes = new ArrayList<>();
        tables.forEach((table, slots) -> slots.forEach((key, slot) -> {
            if (slot.changed) {
                changes.add(new Store.Change(table, key, slot.row));
            }
        }));
        store.write(changes);
    }

    private NavigableMap<String, Slot> slots(Table<?> table) {
        return tables.computeIfAbsent(table, absent -> new TreeMap<>());
    }

    private record Slot(@Nullable Object row, boolean changed) {}
}
