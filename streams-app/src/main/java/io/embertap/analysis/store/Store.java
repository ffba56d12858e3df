package io.embertap.analysis.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that can be changed. */
public interface Store extends Rows {
    /** Applies all the changes, or none if one of the rows cannot be stored. */
    void write(List<Change> changes);

    /** A step has failed, and may have changed the rows that it read. */
    default void forgetReadRows() {}

    /** Puts a row, or deletes it if it is null. */
    record Change(Table<?> table, String key, @Nullable Object row) {}
}
