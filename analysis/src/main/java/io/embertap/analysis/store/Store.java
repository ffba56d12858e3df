package io.embertap.analysis.store;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that can be changed. */
public interface Store extends Rows {
    /** Applies all the changes, or none if one of the rows cannot be stored. */
    void write(List<Change> changes);

    /** The keys that start with a prefix. A store that holds its rows as bytes need not decode them for this. */
    default List<String> keys(Table<?> table, String prefix) {
        List<String> keys = new ArrayList<>();
        scan(table, prefix, (key, row) -> keys.add(key));
        return keys;
    }

    /** A step has failed, and may have changed the rows that it read. */
    default void forgetReadRows() {}

    /** Puts a row, or deletes it if it is null. */
    record Change(Table<?> table, String key, @Nullable Object row) {}
}
