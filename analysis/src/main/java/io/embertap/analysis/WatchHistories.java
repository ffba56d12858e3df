package io.embertap.analysis;

import static java.util.Objects.requireNonNullElse;

import io.embertap.analysis.store.Rows;
import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.Demand;
import io.embertap.capacity.WatchedApp;
import io.embertap.stall.ClusterHistory;
import io.embertap.stall.ClusterSummaries;
import java.util.List;
import java.util.function.Supplier;

/** Keeps each watched cluster's history, and publishes a summary of it now and then. */
final class WatchHistories {
    private static final Table<Row> HISTORY = new Table<>("cluster-history", Row.class);
    private static final long SUMMARY_INTERVAL_MS = 9_000;

    private WatchHistories() {}

    static ClusterHistory of(Rows rows, String cluster) {
        return row(rows, cluster).history;
    }

    static ClusterHistory observe(
            Transaction rows,
            String cluster,
            Capacity capacity,
            Supplier<List<Demand>> demands,
            long now,
            Outcome outcome) {
        Row row = row(rows, cluster);
        List<WatchedApp> apps = ClusterSummaries.appsOf(capacity, demands);
        row.history.observe(capacity, apps, now);
        boolean due = Math.abs(now - row.summarizedAt) >= SUMMARY_INTERVAL_MS;
        if (due) {
            outcome.clusters.add(ClusterSummaries.of(cluster, capacity, apps, demands.get(), row.history, now));
        }
        rows.put(HISTORY, Table.segment(cluster), due ? new Row(row.history, now) : row);
        return row.history;
    }

    private static Row row(Rows rows, String cluster) {
        return requireNonNullElse(rows.get(HISTORY, Table.segment(cluster)), new Row(new ClusterHistory(), 0));
    }

    record Row(ClusterHistory history, long summarizedAt) {}
}
