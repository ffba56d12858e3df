package io.embertap.analysis.store;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Read access to stored rows. */
public interface Rows {
    <T> @Nullable T get(Table<T> table, String key);

    /** Visits the rows whose keys start with a prefix, in key order, until the visitor returns false. */
    <T> void scan(Table<T> table, String prefix, BiPredicate<String, T> visitor);

    default <T> List<T> list(Table<T> table, String prefix) {
        List<T> rows = new ArrayList<>();
        scan(table, prefix, (key, row) -> rows.add(row));
        return rows;
    }
}
