package io.embertap.analysis;

import io.embertap.analysis.store.Rows;
import io.embertap.analysis.store.Table;
import io.embertap.analysis.store.Transaction;
import io.embertap.capacity.Capacity;
import io.embertap.capacity.CapacityPart;
import java.util.List;
import java.util.Optional;

/** Keeps each cluster's latest whole snapshot, in the parts in which it came. */
final class Snapshots {
    private static final Table<Capacity> PART = new Table<>("capacity-part", Capacity.class);
    private static final Table<Latest> LATEST = new Table<>("capacity", Latest.class);

    /** Older than this, a snapshot says nothing of the apps' reports. */
    private static final long FRESH_MS = 30_000;

    record Latest(String id, long at) {}

    record Snapshot(Capacity capacity, long at) {}

    private Snapshots() {}

    /** Returns the snapshot if this part completes one. */
    static Optional<Capacity> add(Transaction rows, CapacityPart part, long receivedAt) {
        String cluster = Table.segment(part.cluster());
        String prefix = cluster + "/" + part.snapshotId() + "/";
        rows.put(PART, prefix + Table.sortable(part.index()), part.part());
        if (part.index() < part.count() - 1) {
            return Optional.empty();
        }
        List<Capacity> parts = rows.list(PART, prefix);
        if (parts.size() != part.count()) {
            rows.deleteAll(PART, prefix);
            return Optional.empty();
        }
        rows.scan(PART, cluster + "/", (key, old) -> {
            if (!key.startsWith(prefix)) {
                rows.delete(PART, key);
            }
            return true;
        });
        rows.put(LATEST, cluster, new Latest(part.snapshotId(), receivedAt));
        return Optional.of(Capacity.join(parts));
    }

    static Optional<Snapshot> fresh(Rows rows, String cluster, long now) {
        String key = Table.segment(cluster);
        return Optional.ofNullable(rows.get(LATEST, key))
                .filter(latest -> Math.abs(now - latest.at) <= FRESH_MS)
                .map(latest -> new Snapshot(Capacity.join(rows.list(PART, key + "/" + latest.id + "/")), latest.at));
    }
}
