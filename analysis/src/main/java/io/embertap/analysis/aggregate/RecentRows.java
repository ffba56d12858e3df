package io.embertap.analysis.aggregate;

import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.profile.RunProfile;
import org.jspecify.annotations.Nullable;

/** Bounds one of a run's tables to its latest rows. The order is a ring of small rows, so admitting one is cheap. */
final class RecentRows {
    static final int LIMIT = 1000;

    private RecentRows() {}

    /** Notes a new row, and returns the key of the one that thereby stops being recent. */
    static @Nullable String admit(Transaction rows, RunProfile run, Table<?> table, String key) {
        long position = run.rowsAdmitted.merge(table.name(), 1L, Long::sum) - 1;
        String slot = run.runId + "/" + table.name() + "/" + position % LIMIT;
        String displaced = position < LIMIT ? null : rows.get(RunTables.RECENT, slot);
        rows.put(RunTables.RECENT, slot, key);
        return displaced;
    }

    static void admitAndEvict(Transaction rows, RunProfile run, Table<?> table, String key) {
        String displaced = admit(rows, run, table, key);
        if (displaced != null && !displaced.equals(key) && !run.keepsAll) {
            rows.delete(table, displaced);
        }
    }
}
