package io.embertap.topology;

import io.embertap.analysis.store.Store;
import io.embertap.analysis.store.Table;
import io.embertap.tuning.rule.Change;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** Reads and writes the analysis' tables in one Streams store. */
class KeyValueTables extends KeyValueRows implements Store {
    private final KeyValueStore<String, byte[]> store;

    KeyValueTables(KeyValueStore<String, byte[]> store) {
        super(store);
        this.store = store;
    }

    @Override
    public List<String> keys(Table<?> table, String prefix) {
        List<String> keys = new ArrayList<>();
        scanStored(table, prefix, (key, row) -> keys.add(key));
        return keys;
    }

    @Override
    public void write(List<Change> changes) {
        // All rows are encoded before any is written, since encoding is what can fail.
        byte[] @Nullable [] encoded = new byte[changes.size()][];
        for (int index = 0; index < encoded.length; index++) {
            Object row = changes.get(index).row();
            encoded[index] = row == null ? null : RowCodec.encode(row);
        }
        for (int index = 0; index < encoded.length; index++) {
            Change change = changes.get(index);
            put(keyOf(change.table(), change.key()), change.row(), encoded[index]);
        }
    }

    void put(String fullKey, @Nullable Object row, byte @Nullable [] encoded) {
        store.put(fullKey, encoded);
    }
}
